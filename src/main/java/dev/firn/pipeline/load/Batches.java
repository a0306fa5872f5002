package dev.firn.pipeline.load;

import java.util.ArrayList;
import java.util.List;

/** Divides a load's files among statements. */
final class Batches {
    /** COPY takes up to 1,000 names: https://docs.snowflake.com/en/sql-reference/sql/copy-into-table */
    private static final int FILES = 500;

    private Batches() {}

    static <T> List<List<T>> of(List<T> files) {
        List<List<T>> batches = new ArrayList<>();
        for (int start = 0; start < files.size(); start += FILES) {
            batches.add(files.subList(start, Math.min(files.size(), start + FILES)));
        }
        return batches;
    }
}
