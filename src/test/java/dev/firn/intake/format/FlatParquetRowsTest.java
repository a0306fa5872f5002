package dev.firn.intake.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.intake.Progress;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlatParquetRowsTest {
    @Test
    void everyFlatTypeGivesTheRowsThatItGivesByWayOfJson(@TempDir Path folder) throws IOException, SQLException {
        Path path = folder.resolve("types.parquet");
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("""
                    copy (
                        with seeded as (select range as place, (hash(range) >> 1)::bigint - 4e18::bigint as n from range(2500)),
                        typed as (
                            select
                                n as " whole ", (n % 100)::tinyint as tiny, abs(n)::ubigint as unsigned,
                                (n % 1000)::decimal(4) * 0.01 as money, n::decimal(19) * 0.000001 as wide,
                                ((n % 100) / 100)::decimal(2, 2) as fraction,
                                n / 10 ** (place % 40) as double, (n % 10000 / 100)::float as float,
                                (['nan', 'inf', '-inf', '-0', '1e21'])[1 + place % 5]::double as odd,
                                n > 0 as flag, make_timestamp(n // 1000) as moment, make_timestamp_ns(n) as fine,
                                moment::date as day, moment::time as clock, moment::timestamptz as instant,
                                md5(n::varchar)::uuid as id, unhex(left(md5(n::varchar), 4)) as bytes,
                                (['', chr(31), chr(30), '0', '1', '"\\', 'é😀', chr(13) || chr(0)])[1 + place % 8]
                                    || (['', chr(31), chr(30), '0', '1'])[1 + place % 5] as "te""xt"
                            from seeded
                        )
                        from typed union all by name select null as flag
                    ) to 'PATH'""".replace("PATH", path.toString()));
        }
        ParquetFile file = ParquetFile.describe(path);
        RowSource flat = file.asRows(RecordShape.plain(""));
        RowSource nested = new NestedRows(path, new ParquetRecords(file), RecordShape.plain(""));

        assertThat(flat).isInstanceOf(FlatParquetRows.class);
        assertThat(flat.names()).isEqualTo(nested.names());
        assertThat(flat.form()).isEqualTo(nested.form());
        assertThat(rows(flat))
                .hasSize(2501)
                .zipSatisfy(
                        rows(nested),
                        (one, other) ->
                                assertThat(one).usingRecursiveComparison().isEqualTo(other));
    }

    private static List<FileRow> rows(RowSource source) throws IOException {
        List<FileRow> rows = new ArrayList<>();
        try (RowCursor cursor = source.open(List.of(), Progress.NONE)) {
            for (FileRow row = cursor.next(); row != null; row = cursor.next()) {
                rows.add(row);
            }
        }
        return rows;
    }
}
