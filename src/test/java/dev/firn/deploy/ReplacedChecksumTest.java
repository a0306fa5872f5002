package dev.firn.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.ClassicConfiguration;
import org.junit.jupiter.api.Test;

class ReplacedChecksumTest extends SiteTest {
    private static final String HISTORY =
            "select \"checksum\" from ops.\"flyway_schema_history\" where \"version\" = '1'";

    @Test
    void onlyTheDeclaredChecksumIsAcceptedAndTheFileDoesNotRunAgain() throws IOException {
        deploy("V1__seed", "create table ops.t as select 1 as n");
        int released = Integer.parseInt(column(HISTORY).get(0));
        String corrected = "-- firn:replaces-checksum %d%s\ncreate or replace table ops.t as select 2 as n";

        for (String refused :
                List.of(corrected.formatted(released + 1, " Too wide."), corrected.formatted(released, ""))) {
            migration("V1__seed", refused);
            assertThat(stops("migrate")).contains("[version-differs]");
            assertThat(column(HISTORY)).containsExactly(String.valueOf(released));
        }

        migration("V1__seed", corrected.formatted(released, " Too wide."));
        assertThat(succeeds("lint").out()).contains("V1__seed.sql:1: replaces checksum " + released + ": Too wide.");
        assertThat(succeeds("plan").out()).contains("not run again", "Too wide.");
        assertThat(deploy("V2__next", "select 1")).contains("V1__seed.sql replaces the text that was applied");
        assertThat(column("select n from ops.t")).containsExactly("1");
        assertThat(succeeds("plan").out()).doesNotContain("Too wide.");
    }

    @Test
    void flywayWithTheCallbackAloneValidatesItAndWritesNothing() throws IOException {
        deploy("V1__seed", "select 1");
        List<String> released = column(HISTORY);
        migration("V1__seed", "-- firn:replaces-checksum " + column(HISTORY).get(0) + " Wrong.\nselect 2");

        ClassicConfiguration configuration = new Deployer(environment(), line -> {}).configuration();
        assertThat(new Flyway(configuration).validateWithResult().validationSuccessful)
                .isFalse();

        configuration.setCallbacks(new FirnCallback());
        assertThat(new Flyway(configuration).validateWithResult().validationSuccessful)
                .isTrue();
        new Flyway(configuration).info();
        assertThat(column(HISTORY)).isEqualTo(released);

        migration("V2__next", "select 1");
        assertThat(new Flyway(configuration).validateWithResult().validationSuccessful)
                .isFalse();
        assertThat(column(HISTORY)).isEqualTo(released);

        new Flyway(configuration).migrate();
        assertThat(column(HISTORY)).hasSize(1).isNotEqualTo(released);
        assertThat(column("select max(\"version\") from ops.\"flyway_schema_history\""))
                .containsExactly("2");
    }
}
