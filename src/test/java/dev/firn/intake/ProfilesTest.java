package dev.firn.intake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.firn.intake.FeedSchema.ColumnRole;
import dev.firn.intake.FeedSchema.ValueKind;
import dev.firn.intake.ReadOptions.DateOrder;
import dev.firn.intake.ReadOptions.DecimalMark;
import dev.firn.intake.ReadOptions.Repeats;
import dev.firn.intake.check.LoadRequest;
import dev.firn.intake.check.StandingCurrencies;
import dev.firn.intake.profile.Profile;
import dev.firn.intake.profile.Profiles;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ProfilesTest {
    private static final FeedSchema ORDERS = new FeedSchema(
            "orders",
            Stream.concat(
                            Reading.ORDERS.columns().stream(),
                            Stream.of("customer_id", "channel", "status", "refunded_amount", "refund_of", "is_summary")
                                    .map(name -> Reading.optional(
                                            name,
                                            name.endsWith("amount") ? ValueKind.MONEY : ValueKind.TEXT,
                                            ColumnRole.NONE)))
                    .toList(),
            "order_id",
            "updated_at",
            "is_deleted");

    @TempDir
    Path folder;

    static Stream<Arguments> exports() {
        return Stream.of(
                arguments("shopify", """
                        Name,Financial Status,Paid at,Total,Created at,Lineitem quantity,Lineitem price,Id,Source
                        #7,paid,,12.00,2026-03-01 10:00:00 +0100,2,5.00,55,web
                        """, "2026-03-01T09:00|2|5|#7|12||SHOPIFY|paid"),
                arguments("woocommerce", """
                        Order Number,Order Status,Order Date,Order Total Amount,SKU,Item #,Quantity (- Refund),Item Cost
                        7,Processing,2026-03-01 10:00,12,MUG,1,2,5
                        """, "7|2026-03-01T10:00|2|5|MUG|12||WOOCOMMERCE|Processing"),
                arguments("woocommerce-analytics", """
                        Date,Order #,N. Revenue (formatted),Status,Customer,Product(s),Items sold,N. Revenue
                        2026-03-01 10:00:00,7,$10.00,completed,Ann,2x Mug,2,10
                        """, "7|2026-03-01T10:00|10|Ann|WOOCOMMERCE|completed"),
                arguments("etsy", """
                        Sale Date,Order ID,Buyer User ID,Number of Items,Currency,Order Value,Order Total,Status,SKU
                        03/01/26,7,ann,2,USD,10.00,12.00,,"MUG,TEA"
                        """, "7|2026-03-01|12|USD|ann|ETSY|PAID"),
                arguments("etsy-items", """
                        Sale Date,Item Name,Buyer,Quantity,Price,Item Total,Currency,Transaction ID,Order ID,SKU
                        03/01/26,Mug,ann,2,5.00,10,USD,41,7,MUG
                        """, "7|2026-03-01|2|5|10|MUG|USD||ann|ETSY|PAID"),
                arguments(
                        "amazon",
                        """
                        amazon-order-id,purchase-date,last-updated-date,order-status,sales-channel,product-name,sku,quantity,currency,item-price
                        111-2-3,2026-03-01T10:00:00+00:00,2026-03-02T00:00:00+00:00,Shipped,Amazon.de,"Big" 5" mug,MUG,0,,
                        """.replace(',', '\t'),
                        "2026-03-01T10:00|0|0|MUG|2026-03-02|111-2-3|||Amazon.de|Shipped"),
                arguments(
                        "amazon-order-report",
                        """
                        order-id,order-item-id,purchase-date,sku,quantity-purchased,currency,item-price
                        111-2-3,41,2026-03-01T10:00:00-08:00,MUG,2,USD,10.00
                        """.replace(',', '\t'),
                        "2026-03-01T18:00|2|10|MUG|111-2-3|USD||AMAZON|PAID"),
                arguments("stripe", """
                        id,Created date (UTC),Amount,Amount Refunded,Currency,Converted Amount,Status,Customer ID
                        ch_3Ab,2026-03-01 10:00:00,"1.049,00","1.049,00",eur,"1.100,00",Refunded,cus_1
                        """, "2026-03-01T10:00|1049|ch_3Ab|EUR|cus_1|STRIPE|Refunded|1049"));
    }

    @ParameterizedTest
    @MethodSource("exports")
    void aShopsExportFitsItsOwnProfileAndNoOther(String profile, String export, String row) {
        Reading reading = read(export, Profiles.ofProject(Path.of("")));

        assertThat(reading.notes()).contains("read with the profile " + profile);
        assertThat(reading.rows()).containsExactly(row);
    }

    @Test
    void savedOptionsComeBackTheSame() throws IOException {
        ReadOptions options = new ReadOptions(
                new ColumnRules(
                        Map.of("a.\"b\" + c'", "sku"),
                        Map.of("channel", "x\\y"),
                        Map.of("status", Map.of("", "PAID")),
                        Map.of("Type", List.of("Sale", "* Payment"))),
                Repeats.LAST_WINS,
                List.of("order_id", "-"),
                "März",
                DateOrder.MDY,
                DecimalMark.COMMA,
                Charset.forName("windows-1250"),
                ZoneId.of("Europe/Berlin"));
        Profile profile = new Profile("mine", "orders", List.of("Nr"), options);

        new Profiles(folder).save(profile);

        assertThat(new Profiles(folder).named("mine")).isEqualTo(profile);
    }

    @Test
    void aFileThatFitsTwoProfilesIsRefusedAndOneThatLacksNothingUsesNone() throws IOException {
        for (String name : List.of("one", "two")) {
            Files.writeString(folder.resolve(name + ".toml"), "\ufeff[map]\nnet = 'amount'\n");
        }

        assertThatThrownBy(() -> read("order_id,ordered_at,net\n", new Profiles(folder)))
                .hasMessageContaining("--as one or --as two");
        assertThat(read("order_id,ordered_at,amount,net\n1,2026-03-01,5,4\n", new Profiles(folder))
                        .rows())
                .containsExactly("1|2026-03-01|5");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            line = true          | the key line
            decimal = "dot"      | decimal cannot be "dot"
            timezone = "Mars/X"  | timezone cannot be
            map = "a"            | where a table should
            [map                 | bad.toml:1
            """)
    void aFaultInAProfileIsNamed(String text, String detail) throws IOException {
        Files.writeString(folder.resolve("bad.toml"), text);

        assertThatThrownBy(() -> new Profiles(folder).named("bad")).hasMessageContainingAll("[bad-profile]", detail);
    }

    private Reading read(String text, Profiles profiles) {
        return Reading.of(
                ORDERS, folder, text.getBytes(UTF_8), LoadRequest.of(profiles, "orders"), StandingCurrencies.NONE);
    }
}
