package dev.firn.review.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.review.ScratchRepository;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CostsTest {
    private static final String CODE = "sql/R__code.sql";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            xsmall                           | medium                                 | true
            '10 minutes'                     | '5 minutes'                            | true
            when system$stream_has_data('s') | when true                              | true
            return 1;                        | delete from u where n < 0; return 1;   | true
            alter task t1 resume;            | alter task t1 suspend; alter task t2 resume; | true
            '1 hour'                         | '7 minutes'                            | true
            n from u;                        | n from v;                              | true
            n from u;                        | n + 1 as n from u;                     | false
            """)
    void theEstimateIsShownIfAnEditMovesIt(String from, String to, boolean moves, @TempDir Path folder) {
        ScratchRepository repository = ScratchRepository.ofFlyway(
                        folder,
                        "create table t (n int); create table u (n int); create table v (n int); create stream s on table t;")
                .write(CODE, """
                        create or alter warehouse w warehouse_size = xsmall auto_suspend = 60;
                        create or replace procedure p() returns int language sql as $$ begin insert into u select n from s; return 1; end $$;
                        create or replace task t1 warehouse = w schedule = '10 minutes' when system$stream_has_data('s') as call p();
                        create or replace task t2 warehouse = w schedule = '2 hours' as select 1;
                        create or replace dynamic table d target_lag = '1 hour' warehouse = w refresh_mode = incremental as select n from u;
                        alter task t1 resume;
                        """)
                .commit()
                .edit(CODE, from, to);

        assertThat(repository.firn("plan", "--base", "main").out().contains("Estimated credits a month"))
                .isEqualTo(moves);
    }
}
