package dev.firn.schema.diff;

import dev.firn.schema.ClauseSql;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Names;
import dev.firn.schema.ObjectKey;
import dev.firn.schema.Privilege;
import dev.firn.sql.tree.Attachment;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Options;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One way in which a schema differs from another. */
public sealed interface SchemaChange {
    ObjectKey object();

    /** What differs, such as {@code object}, {@code schedule}, {@code column amount} or {@code grant}. */
    String aspect();

    /** What the aspect was, for a reader; empty if it was not there. */
    String before();

    String after();

    /** Both values on one line each, in quotes, and cut to where they part if they are long. */
    default List<String> excerpts() {
        int longest = 60;
        String first = before().replaceAll("\\s+", " ").strip();
        String second = after().replaceAll("\\s+", " ").strip();
        int start = Math.max(first.length(), second.length()) <= longest
                ? 0
                : Math.max(0, Arrays.mismatch(first.toCharArray(), second.toCharArray()) - longest / 3);
        return Stream.of(first, second)
                .map(text -> text.isEmpty()
                        ? "none"
                        : "'" + (start > 0 ? "..." : "")
                                + text.substring(start, Math.min(text.length(), start + longest))
                                + (start + longest < text.length() ? "..." : "") + "'")
                .toList();
    }

    /** Something that only one side has. */
    sealed interface OneSided extends SchemaChange {
        boolean isAdded();

        String text();

        @Override
        default String before() {
            return isAdded() ? "" : text();
        }

        @Override
        default String after() {
            return isAdded() ? text() : "";
        }
    }

    /** A whole object. */
    record ObjectChange(DatabaseObject definition, boolean isAdded) implements OneSided {
        @Override
        public ObjectKey object() {
            return definition.key();
        }

        @Override
        public String aspect() {
            return "object";
        }

        @Override
        public String text() {
            return object().toString();
        }
    }

    /** A constraint. */
    record KeyChange(ObjectKey object, Definition.Key key, boolean isAdded) implements OneSided {
        @Override
        public String aspect() {
            return "constraint";
        }

        @Override
        public String text() {
            return ClauseSql.key(key);
        }
    }

    /** A privilege other than ownership. */
    record GrantChange(ObjectKey object, Privilege privilege, boolean isAdded) implements OneSided {
        @Override
        public String aspect() {
            return "grant";
        }

        @Override
        public String text() {
            return ClauseSql.grant(privilege, object);
        }
    }

    /** An option, a modifier, a clause or a body, under its name in {@link ObjectProperties}. */
    record PropertyChange(ObjectKey object, String aspect, Optional<Options.Value> from, Optional<Options.Value> to)
            implements SchemaChange {
        @Override
        public String before() {
            return from.map(PropertyChange::shown).orElse("");
        }

        @Override
        public String after() {
            return to.map(PropertyChange::shown).orElse("");
        }

        private static String shown(Options.Value value) {
            return value.text().isEmpty() ? value.sql() : value.text();
        }
    }

    /** A column that comes, goes, or is declared otherwise. */
    record ColumnChange(ObjectKey object, String name, Optional<Definition.Column> from, Optional<Definition.Column> to)
            implements SchemaChange {
        @Override
        public String aspect() {
            return "column " + Names.column(name);
        }

        @Override
        public String before() {
            return from.map(ClauseSql::column).orElse("");
        }

        @Override
        public String after() {
            return to.map(ClauseSql::column).orElse("");
        }
    }

    /** The columns that both sides have, in another order. No ALTER brings that about. */
    record OrderChange(ObjectKey object, String before, String after) implements SchemaChange {
        @Override
        public String aspect() {
            return "column order";
        }
    }

    /** A tag or a policy that comes, goes, or takes another's place. */
    record AttachmentChange(ObjectKey object, Optional<Attachment> from, Optional<Attachment> to)
            implements SchemaChange {
        public Attachment either() {
            return to.or(() -> from).orElseThrow();
        }

        @Override
        public String aspect() {
            String column = either().column();
            return Names.words(either().kind()) + (column == null ? "" : " on " + Names.column(column));
        }

        @Override
        public String before() {
            return from.map(ClauseSql::attachment).orElse("");
        }

        @Override
        public String after() {
            return to.map(ClauseSql::attachment).orElse("");
        }
    }

    /** Each is a grantee, or is empty where no statement has named an owner. */
    record OwnerChange(ObjectKey object, String before, String after) implements SchemaChange {
        @Override
        public String aspect() {
            return "owner";
        }
    }

    /** A task, an alert, a dynamic table or a pipe that is at work on one side only. */
    record StateChange(ObjectKey object, boolean starts) implements SchemaChange {
        @Override
        public String aspect() {
            return "state";
        }

        @Override
        public String before() {
            return starts ? "suspended" : "started";
        }

        @Override
        public String after() {
            return starts ? "started" : "suspended";
        }
    }
}
