package dev.firn.feed;

import dev.firn.intake.Text;
import java.util.List;
import java.util.Optional;

/** How DMS and Debezium name the columns of their change records. */
final class ChangeColumns {
    /** Where the row lies in Debezium's envelope. */
    static final String ROW = "after.";

    /** The best first. A position orders the changes of one millisecond too. */
    private static final List<String> POSITIONS =
            List.of("source.lsn", "__lsn", "__source_lsn", "AR_H_CHANGE_SEQ", "source.ts_ms", "__source_ts_ms");

    private ChangeColumns() {}

    static boolean isEnvelope(List<String> headers) {
        return headers.contains("op") && headers.stream().anyMatch(header -> header.startsWith(ROW));
    }

    static boolean isFlag(SampleColumn column) {
        return column.header().equals("__deleted") && column.kind() == ColumnKind.BOOLEAN;
    }

    /** Whether it says of each row if it is an insert, an update or a deletion. */
    static boolean isOperation(SampleColumn column) {
        List<String> words =
                column.cells().stream().filter(cell -> !Text.isAbsent(cell)).toList();
        return column.header().matches("(?i)(__)?op")
                && !words.isEmpty()
                && (words.stream().allMatch(word -> word.matches("[IUD]"))
                        || words.stream().allMatch(word -> word.matches("[crudtm]")));
    }

    static Optional<SampleColumn> position(List<SampleColumn> columns) {
        return POSITIONS.stream()
                .flatMap(header -> columns.stream()
                        .filter(column ->
                                column.header().equalsIgnoreCase(header) && column.kind() == ColumnKind.WHOLE))
                .findFirst();
    }
}
