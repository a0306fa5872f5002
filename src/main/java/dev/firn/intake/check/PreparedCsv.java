package dev.firn.intake.check;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * CSV that the pipeline's SQL reads correctly: UTF-8, with commas and one header line.
 *
 * @param converted whether this is a new file, in which the feed's columns are followed by each row's line in the
 *     original, by its fault and by the unread columns; otherwise it is the user's file, and a row's line is its number plus one
 * @param positions where each column of the feed that the file has stands, from 1
 * @param notes what was converted, rounded or found wanting
 */
public record PreparedCsv(
        Path file,
        boolean gzip,
        boolean converted,
        Map<String, Integer> positions,
        long rows,
        List<String> notes,
        SeenTimes times) {
    /** In a converted file, where a row's line stands. */
    public int linePosition() {
        return positions.size() + 1;
    }

    /** In a converted file, where a row's fault stands. */
    public int faultPosition() {
        return positions.size() + 2;
    }
}
