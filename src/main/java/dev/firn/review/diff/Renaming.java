package dev.firn.review.diff;

import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Schema;
import java.util.Optional;

/** One step that gives an object or a column another name. */
public sealed interface Renaming {

    /** The object that the statement names. */
    Id object();

    Renaming inverse();

    /** Whether the schema has what this renames. */
    boolean fits(Schema schema);

    /** What follows the object's name in the ALTER. */
    String clause();

    /** A new name for an object. */
    record OfObject(Id object, Id to) implements Renaming {
        @Override
        public Renaming inverse() {
            return new OfObject(to, object);
        }

        @Override
        public boolean fits(Schema schema) {
            return schema.has(object);
        }

        @Override
        public String clause() {
            return "rename to " + to;
        }
    }

    /** Two objects that exchange their names. */
    record OfPair(Id object, Id other) implements Renaming {
        @Override
        public Renaming inverse() {
            return this;
        }

        @Override
        public boolean fits(Schema schema) {
            return schema.has(object) && schema.has(other);
        }

        @Override
        public String clause() {
            return "swap with " + other;
        }
    }

    /** A new name for a column. */
    record OfColumn(Id object, String column, String to) implements Renaming {
        @Override
        public Renaming inverse() {
            return new OfColumn(object, to, column);
        }

        @Override
        public boolean fits(Schema schema) {
            Optional<DatabaseObject> table = schema.find(object);
            return table.flatMap(found -> found.shape().column(column)).isPresent();
        }

        @Override
        public String clause() {
            return "rename column %s to %s".formatted(Names.column(column), Names.column(to));
        }
    }
}
