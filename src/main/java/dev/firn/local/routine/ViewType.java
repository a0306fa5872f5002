package dev.firn.local.routine;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.query.Translator;
import dev.firn.local.session.Context;
import dev.firn.local.session.DuckQuery;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Frame;
import dev.firn.local.session.Listing;
import dev.firn.local.session.ObjectType;
import dev.firn.local.session.OptionRules;
import dev.firn.local.session.Parsed;
import dev.firn.local.store.Entry;
import dev.firn.local.table.Storage;
import dev.firn.local.table.TableType;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import java.util.List;

/** Views. As on Snowflake, a view's columns are fixed when it is created and its query is read again at each use. */
public final class ViewType implements ObjectType {
    @Override
    public ObjectKind kind() {
        return ObjectKind.VIEW;
    }

    @Override
    public OptionRules options() {
        return OptionRules.of(kind()).flags("CHANGE_TRACKING");
    }

    @Override
    public Entry define(Context context, Create create, Entry fresh) {
        Definition.View view = (Definition.View) create.definition();
        Translator translator = new Translator(context).checkingOnly();
        DuckQuery rows = context.within(Frame.insideOf(fresh), () -> translator.query(Parsed.query(view.query())));
        if (translator.read().stream().anyMatch(entry -> entry.name().equals(fresh.name()))) {
            throw Errors.refused("View definition refers to view being defined: '" + fresh.name() + "'");
        }
        translator.check(rows);
        List<Definition.Column> columns = Storage.columnsFor(rows, view.columns());
        if (columns.stream().map(Definition.Column::name).distinct().count() < columns.size()) {
            throw EngineException.compilation(
                    2025, "42S21", "duplicate column name in the view '" + fresh.name() + "'");
        }
        return fresh.with(new Definition.View(columns, view.query()));
    }

    @Override
    public Listing<Entry> listing(Context context) {
        return Listing.ofSchemaObjects()
                .text("text", ViewType::text)
                .text("is_secure", entry -> entry.has("SECURE"))
                .text("is_materialized", entry -> false);
    }

    public static String text(Entry view) {
        return "create view " + view.name().tail(2).display() + " as\n"
                + view.get(Definition.View.class).query().text();
    }

    @Override
    public Result describe(Context context, Entry entry) {
        return TableType.describe(entry.get(Definition.View.class).columns(), List.of());
    }
}
