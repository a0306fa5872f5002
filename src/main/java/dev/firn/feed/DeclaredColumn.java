package dev.firn.feed;

import java.util.List;
import java.util.stream.Stream;

/**
 * A column of a feed's files.
 *
 * @param scale the decimals that a decimal keeps
 * @param alternative the columns that together stand in for a required one, divided by commas; or empty
 * @param role what it means to the loader; or empty
 * @param isStored false if the rules read it and Silver does not keep it
 * @param isPersonal whether an erasure empties it
 * @param formerNames what it was called before, which files may still call it
 */
record DeclaredColumn(
        String name,
        ColumnKind kind,
        int scale,
        boolean isRequired,
        String alternative,
        String role,
        boolean isStored,
        boolean isPersonal,
        List<String> formerNames) {
    static final int USUAL_SCALE = 9;
    static final int LARGEST_SCALE = 18;

    static DeclaredColumn of(String name, ColumnKind kind, int scale) {
        return new DeclaredColumn(name, kind, scale, false, "", "", true, false, List.of());
    }

    DeclaredColumn personal(boolean state) {
        return new DeclaredColumn(name, kind, scale, isRequired, alternative, role, isStored, state, formerNames);
    }

    /** Its name, and then its former ones. */
    List<String> names() {
        return Stream.concat(Stream.of(name), formerNames.stream()).toList();
    }

    String type() {
        return switch (kind) {
            case TEXT, CURRENCY -> "varchar";
            case WHOLE -> "number(38, 0)";
            case DECIMAL -> "number(38, " + scale + ")";
            case MONEY -> "number(18, 2)";
            case DATE -> "date";
            case TIMESTAMP -> "timestamp_ntz";
            case BOOLEAN -> "boolean";
            case VARIANT -> "variant";
        };
    }

    /** What the rules call its cleaned text. */
    String cleaned() {
        return isText() ? name : name + "_text";
    }

    /** The expression that reads its cleaned text; empty if that is its value. */
    String parser() {
        if (kind == ColumnKind.DECIMAL) {
            return "try_to_number(ops.plain_number(%s), 38, %d)".formatted(cleaned(), scale);
        } else if (kind == ColumnKind.VARIANT) {
            return "try_parse_json(%s)".formatted(cleaned());
        }
        return isText() ? "" : "ops.parse_%s(%s)".formatted(kind.word(), cleaned());
    }

    /** Its value in a declaration. */
    String declared() {
        String word = '"' + kind.word() + '"';
        String more =
                (kind == ColumnKind.DECIMAL ? ", scale = " + scale : "") + (isPersonal ? ", personal = true" : "");
        return more.isEmpty() ? word : "{ kind = " + word + more + " }";
    }

    private boolean isText() {
        return kind == ColumnKind.TEXT || kind == ColumnKind.CURRENCY;
    }
}
