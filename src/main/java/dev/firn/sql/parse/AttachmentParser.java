package dev.firn.sql.parse;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Token;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Attachment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the clauses that put tags and policies on objects and columns, and take them off. */
final class AttachmentParser {
    private final Cursor cursor;
    private final List<Attachment> added = new ArrayList<>();
    private final List<Attachment> removed = new ArrayList<>();
    private boolean force;

    AttachmentParser(Cursor cursor) {
        this.cursor = cursor;
    }

    List<Attachment> added() {
        return List.copyOf(added);
    }

    /** Reads one clause of a CREATE or a column, if one comes next. */
    boolean clause(@Nullable String column) {
        if (cursor.accept("WITH TAG (", "TAG (")) {
            added.addAll(cursor.separated(() -> tag(column)));
            cursor.expect(")");
        } else if (column != null && cursor.accept("WITH MASKING POLICY", "MASKING POLICY")) {
            added.add(masking(column));
        } else if (column == null && cursor.accept("WITH ROW ACCESS POLICY", "ROW ACCESS POLICY")) {
            added.add(rowAccess());
        } else {
            return false;
        }
        return true;
    }

    /** Reads an ALTER of tags or policies, if that comes next. */
    Alter.@Nullable Attach change() {
        while (ofColumn() || action(null)) {
            if (!cursor.accept(",")) {
                break;
            }
        }
        return added.isEmpty() && removed.isEmpty() ? null : new Alter.Attach(List.copyOf(removed), added(), force);
    }

    private boolean ofColumn() {
        int ahead = cursor.at("ALTER") || cursor.at("MODIFY") ? 1 : 0;
        ahead += cursor.peek(ahead).is("COLUMN") ? 1 : 0;
        boolean sets =
                cursor.peek(ahead + 1).is("SET") || cursor.peek(ahead + 1).is("UNSET");
        if (!sets
                || !(cursor.peek(ahead + 2).is("TAG") || cursor.peek(ahead + 2).is("MASKING"))) {
            return false;
        }
        cursor.accept("ALTER", "MODIFY");
        cursor.accept("COLUMN");
        return action(cursor.identifier());
    }

    private boolean action(@Nullable String column) {
        if (!cursor.peek(2).is("=") && cursor.accept("SET TAG")) {
            do {
                added.add(tag(column));
            } while (continues());
        } else if (cursor.accept("UNSET TAG")) {
            do {
                remove(ObjectKind.TAG, cursor.name(), column);
            } while (continues());
        } else if (cursor.accept("SET MASKING POLICY", "MASKING POLICY")) {
            if (removed.isEmpty()) {
                added.add(masking(column));
                force |= cursor.accept("FORCE");
            } else {
                remove(ObjectKind.MASKING_POLICY, cursor.name(), column);
            }
        } else if (cursor.accept("UNSET MASKING POLICY")) {
            remove(ObjectKind.MASKING_POLICY, column == null ? cursor.name() : null, column);
        } else if (cursor.accept("ADD ROW ACCESS POLICY")) {
            added.add(rowAccess());
        } else if (cursor.accept("DROP ROW ACCESS POLICY")) {
            remove(ObjectKind.ROW_ACCESS_POLICY, cursor.name(), null);
        } else if (cursor.accept("DROP ALL ROW ACCESS POLICIES")) {
            remove(ObjectKind.ROW_ACCESS_POLICY, null, null);
        } else {
            return false;
        }
        return true;
    }

    /** Passes a comma before another tag, but not one before another column. */
    private boolean continues() {
        return Stream.of("COLUMN", "SET", "UNSET")
                        .noneMatch(word ->
                                cursor.peek(1).is(word) || cursor.peek(2).is(word))
                && cursor.accept(",");
    }

    private void remove(ObjectKind kind, @Nullable Name name, @Nullable String column) {
        removed.add(new Attachment(kind, name, column, "", List.of()));
    }

    private Attachment tag(@Nullable String column) {
        Name name = cursor.name();
        cursor.expect("=");
        if (cursor.peek().kind() != Token.Kind.STRING) {
            throw cursor.unsupported("a tag's value that is not written out");
        }
        return new Attachment(ObjectKind.TAG, name, column, cursor.string(), List.of());
    }

    private Attachment masking(@Nullable String column) {
        return new Attachment(
                ObjectKind.MASKING_POLICY,
                cursor.name(),
                column,
                "",
                cursor.accept("USING") ? cursor.bracketed(cursor::identifier) : List.of());
    }

    private Attachment rowAccess() {
        Name name = cursor.name();
        cursor.expect("ON");
        return new Attachment(ObjectKind.ROW_ACCESS_POLICY, name, null, "", cursor.bracketed(cursor::identifier));
    }
}
