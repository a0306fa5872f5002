package dev.firn.local.session;

import dev.firn.local.api.Result;
import dev.firn.local.store.Entry;
import dev.firn.sql.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of a SHOW command or a history function, each with the way to get it from an item. */
public final class Listing<T> {
    private final List<Result.Column> columns = new ArrayList<>();
    private final List<Cell<T>> cells = new ArrayList<>();

    /** Gets one column's value. */
    public interface Cell<T> {
        @Nullable
        Object of(T item);
    }

    /** The columns with which SHOW starts for an object in a schema. */
    public static Listing<Entry> ofSchemaObjects() {
        return new Listing<Entry>()
                .time("created_on", Entry::created)
                .text("name", entry -> entry.name().last())
                .text("database_name", Entry::database)
                .text("schema_name", Entry::schema)
                .text("owner", Entry::owner)
                .text("comment", Entry::comment);
    }

    /** The columns with which SHOW TABLES and SHOW OBJECTS start. Drivers read them by position. */
    public static Listing<Entry> ofRelations(Cell<Entry> kind) {
        return new Listing<Entry>()
                .time("created_on", Entry::created)
                .text("name", entry -> entry.name().last())
                .text("database_name", Entry::database)
                .text("schema_name", Entry::schema)
                .text("kind", kind)
                .text("comment", Entry::comment);
    }

    /** An option's text, or what stands for it where the object has none. */
    public static Cell<Entry> option(String name, @Nullable String otherwise) {
        return entry -> entry.options().text(name).orElse(otherwise);
    }

    public Listing<T> text(String name, Cell<T> cell) {
        return column(name, DataType.TEXT, item -> Objects.toString(cell.of(item), null));
    }

    public Listing<T> number(String name, Cell<T> cell) {
        return column(name, DataType.INTEGER, item -> Value.of(cell.of(item)).object());
    }

    /** A TIMESTAMP_LTZ column, from an Instant. */
    public Listing<T> time(String name, Cell<T> cell) {
        return column(name, DataType.TIMESTAMP_LTZ, cell);
    }

    public Listing<T> column(String name, DataType type, Cell<T> cell) {
        columns.add(new Result.Column(name, type));
        cells.add(cell);
        return this;
    }

    public Result of(Stream<? extends T> items) {
        return of(Result.Kind.SHOW, items);
    }

    public Result of(Result.Kind kind, Stream<? extends T> items) {
        return new Result(kind, List.copyOf(columns), items.map(this::row).toList());
    }

    private List<@Nullable Object> row(T item) {
        List<@Nullable Object> row = new ArrayList<>();
        cells.forEach(cell -> row.add(cell.of(item)));
        return row;
    }
}
