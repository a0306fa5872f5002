package dev.firn.intake;

import java.nio.charset.Charset;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the user says about the files. Whatever is null is decided from each file.
 *
 * @param mapping the feed's column for a header that has another name
 * @param zone the zone of times that state no offset
 */
public record ReadOptions(
        Map<String, String> mapping,
        @Nullable DateOrder dateOrder,
        @Nullable DecimalMark decimal,
        @Nullable Charset encoding,
        ZoneId zone) {
    /** Nothing declared. */
    public static final ReadOptions DETECT = new ReadOptions(Map.of(), null, null, null, ZoneOffset.UTC);

    /** Which comes first in a date that ends with its year. */
    public enum DateOrder {
        DMY,
        MDY
    }

    /** The mark before a number's fraction. The other one may group thousands. */
    public enum DecimalMark {
        POINT,
        COMMA
    }

    public ReadOptions {
        mapping = Collections.unmodifiableMap(new LinkedHashMap<>(mapping));
        zone = zone.normalized();
    }

    public ReadOptions withMapping(Map<String, String> mapping) {
        return new ReadOptions(mapping, dateOrder, decimal, encoding, zone);
    }

    public ReadOptions withDateOrder(DateOrder dateOrder) {
        return new ReadOptions(mapping, dateOrder, decimal, encoding, zone);
    }

    public ReadOptions withDecimal(DecimalMark decimal) {
        return new ReadOptions(mapping, dateOrder, decimal, encoding, zone);
    }

    public ReadOptions withEncoding(Charset encoding) {
        return new ReadOptions(mapping, dateOrder, decimal, encoding, zone);
    }

    public ReadOptions withZone(ZoneId zone) {
        return new ReadOptions(mapping, dateOrder, decimal, encoding, zone);
    }
}
