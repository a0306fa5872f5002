package dev.firn.schema.diff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.sql.tree.Options;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObjectPropertiesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            true  | query          | select x from a.t        | SELECT "X" FROM DB.A.T;
            false | query          | select x from a.t        | select x from other.a.t
            false | query          | select db.x from a.t db  | select x from a.t db
            false | query          | select 'x'               | select 'X'
            false | query          | select 'X'               | select x
            true  | when           | a or b                   | (A OR B)
            false | when           | (a) and (b)              | (a and b)
            true  | cluster by     | to_date(at)              | (TO_DATE(AT))
            true  | schedule       | 60 MINUTES               | 1 HOUR
            false | schedule       | USING CRON 0 5 * * * UTC | USING CRON 0 6 * * * UTC
            true  | target_lag     | 90 MINUTES               | 1 hour 30 minutes
            false | target_lag     | 90 MINUTES               | DOWNSTREAM
            true  | warehouse_size | xxlarge                  | 2X-Large
            true  | warehouse_size | xsmall                   | X-Small
            false | warehouse_size | xlarge                   | 2X-Large
            false | comment        | Sales                    | sales
            """)
    void onlyAnotherMeaningIsADifference(boolean isSame, String property, String ours, String theirs) {
        assertThat(meaning(property, ours).equals(meaning(property, theirs))).isEqualTo(isSame);
    }

    private static Object meaning(String property, String text) {
        return ObjectProperties.meaning(property, Options.Value.string(text), "DB");
    }
}
