package dev.firn.local.table;

import dev.firn.local.api.Result;
import dev.firn.local.session.Access;
import dev.firn.local.session.Context;
import dev.firn.local.session.DuckQuery;
import dev.firn.local.session.Errors;
import dev.firn.local.session.ObjectType;
import dev.firn.local.store.Entry;
import dev.firn.local.store.StoredTable;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Relation;

/** What tables and dynamic tables have in common, since both hold rows. */
public interface StoredType extends ObjectType {
    @Override
    default Entry alter(Context context, Entry entry, Alter.Change change) {
        if (change instanceof Alter.ClusterBy cluster) {
            return Clustering.set(context, entry, cluster.key());
        }
        if (change instanceof Alter.Swap swap) {
            Entry other = context.access().require(context.require(kind(), swap.with()), Access.OWNERSHIP);
            if (Context.isTemporary(entry) != Context.isTemporary(other)) {
                throw Errors.refused("A temporary table cannot be swapped with one that is permanent or transient.");
            }
            context.transaction().save(other.renamed(entry.name()));
            return entry.renamed(other.name());
        }
        return ObjectType.super.alter(context, entry, change);
    }

    @Override
    default DuckQuery readPast(Context context, Entry entry, Relation.Table clauses) {
        return TableHistory.read(context, entry, clauses);
    }

    @Override
    default void dropped(Context context, Entry entry) {
        Storage.drop(context, entry);
    }

    @Override
    default Result describe(Context context, Entry entry) {
        return TableType.describe(entry.columns(), entry.get(StoredTable.class).keys());
    }
}
