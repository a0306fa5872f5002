package dev.firn.review.drift;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpellingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            true  | text       | create view a.b as select x from t | CREATE OR REPLACE VIEW DB.A.B(X) COMMENT='as' AS SELECT "X" FROM T;
            false | text       | create view a.b as select 'x'      | create view a.b as select 'X'
            false | text       | create view a.b as select 'X'      | create view a.b as select x
            true  | condition  | a or b                             | (A OR B)
            false | condition  | (a) and (b)                        | (a and b)
            true  | cluster_by | LINEAR(to_date(at))                | (TO_DATE(AT))
            true  | schedule   | 60 MINUTES                         | 1 HOUR
            false | schedule   | USING CRON 0 5 * * * UTC           | USING CRON 0 6 * * * UTC
            true  | target_lag | 90 MINUTES                         | 1 hour 30 minutes
            false | target_lag | 90 MINUTES                         | DOWNSTREAM
            true  | option enclosed | "                             | \\"
            true  | option null_if  | ``                            | []
            """)
    void onlyAnotherMeaningIsADifference(boolean isSame, String aspect, String ours, String theirs) {
        assertThat(Spellings.same(aspect, ours, theirs)).isEqualTo(isSame);
    }
}
