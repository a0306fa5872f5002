package dev.firn.local.query;

import java.util.List;

/** A translated FROM item: its DuckDB text and the columns that it brings into scope. */
public record FromItem(String sql, List<ColumnScope.Member> members) {}
