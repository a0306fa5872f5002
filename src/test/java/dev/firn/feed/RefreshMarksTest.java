package dev.firn.feed;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefreshMarksTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            merge into self using silver.f on a = b when not matched then insert (a) values (b) \
            | merge into self using silver.f on a = b and 'silver.f.d' is not null when not matched then insert (a) values (b)
            insert into self (a) select a from bronze.f \
            | insert into self (a) select * from ( select a from bronze.f ) where 'silver.f.d' is not null
            insert into self (select a from silver.f) \
            | insert into self select * from ( (select a from silver.f) ) where 'silver.f.d' is not null
            insert into self select a from silver.g /* not silver.f */ \
            | insert into self select a from silver.g /* not silver.f */
            """)
    void aRefreshThatReadsTheFeedHasOneMarkWhichNamesTheNewestColumn(String before, String after) {
        String script = "create dynamic table t (a int) refresh using (%s); select 1 from silver.f";

        assertThat(RefreshMarks.renew(RefreshMarks.renew(script.formatted(before), "f", "c"), "f", "d"))
                .isEqualToNormalizingWhitespace(script.formatted(after));
    }
}
