package dev.firn.local.table;

import dev.firn.local.query.ColumnScope;
import dev.firn.local.query.Translator;
import dev.firn.local.session.Context;
import dev.firn.local.session.DuckQuery;
import dev.firn.local.session.Parsed;
import dev.firn.local.store.Entry;
import dev.firn.local.store.Stored;
import dev.firn.local.store.StoredTable;
import dev.firn.sql.effect.Columns;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Fragment;
import org.jspecify.annotations.Nullable;

/** A clustering key, which is checked and recorded but has no local effect. */
@Stored("clustering(key)")
public record Clustering(@Nullable String key) {
    public static Entry set(Context context, Entry entry, @Nullable Fragment key) {
        if (key != null) {
            Translator translator = new Translator(context).checkingOnly();
            ColumnScope scope = ColumnScope.NONE.inner(translator
                    .source(DuckQuery.of(entry.get(StoredTable.class)))
                    .members());
            Expression.Call all =
                    (Expression.Call) Parsed.expression(new Fragment("key(" + key.text() + ")", key.position()));
            all.arguments().forEach(part -> translator.expression(part, scope));
        }
        return entry.with(new Clustering(key == null ? null : key.text()));
    }

    /** Whether the key reads the column, which then cannot be dropped or renamed. */
    public static boolean reads(Entry entry, String column) {
        return entry.find(Clustering.class)
                .map(Clustering::key)
                .filter(key -> Columns.ofClusteringKey(key).contains(column))
                .isPresent();
    }

    /** As GET_DDL writes it. */
    public static String clause(Entry entry) {
        return entry.find(Clustering.class)
                .map(Clustering::key)
                .map(key -> " cluster by (" + key + ")")
                .orElse("");
    }

    /** As SHOW prints it. */
    public static String shown(Entry entry) {
        return entry.find(Clustering.class)
                .map(Clustering::key)
                .map(key -> "LINEAR(" + key + ")")
                .orElse("");
    }
}
