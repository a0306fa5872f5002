package dev.firn.intake.format;

import dev.firn.intake.Progress;
import java.io.IOException;
import java.util.List;

/** One way to see a file as rows, which can be read any number of times. */
public interface RowSource {
    /** The separator of a format that is not delimited text. */
    char NO_SEPARATOR = 0;

    /**
     * Starts a pass.
     *
     * @param wanted the cells that will be looked at. In nested data they decide which array gives the rows
     */
    RowCursor open(List<Integer> wanted, Progress progress) throws IOException;

    /** How the file is read, in phrases for the summary. */
    List<String> form();

    /** Which part of the file is read, where that is a choice. */
    default String identity() {
        return "";
    }

    default char separator() {
        return NO_SEPARATOR;
    }

    /** The names, if the format states them itself. Its rows then hold no header. */
    default List<String> names() {
        return List.of();
    }

    /** The path of the innermost array that holds a cell, or empty. */
    default String arrayOf(int cell) {
        return "";
    }
}
