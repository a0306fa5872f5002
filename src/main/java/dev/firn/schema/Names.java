package dev.firn.schema;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.SqlSyntaxException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Names as messages word them. */
public final class Names {
    private static final int LONGEST_LIST = 6;

    private Names() {}

    public static String words(ObjectKind kind) {
        return kind.words().toLowerCase(Locale.ROOT);
    }

    public static String column(String name) {
        return Name.of(name).display();
    }

    public static String columns(Collection<String> names) {
        return list(names.stream().map(Names::column).toList());
    }

    /** "a, b and c", cut short if it is long. */
    public static String list(Collection<?> items) {
        List<String> words =
                new ArrayList<>(items.stream().map(Object::toString).distinct().toList());
        if (words.size() > LONGEST_LIST) {
            int others = words.size() - LONGEST_LIST + 1;
            words.subList(LONGEST_LIST - 1, words.size()).clear();
            words.add(others + " more");
        }
        int last = words.size() - 1;
        return last < 1
                ? String.join("", words)
                : String.join(", ", words.subList(0, last)) + " and " + words.get(last);
    }

    /** "1 error", "2 errors". */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** The name in a string, such as the argument of SYSTEM$STREAM_HAS_DATA; empty if it is not one. */
    public static Optional<Name> parse(String text) {
        try {
            return Optional.of(Name.parse(text));
        } catch (SqlSyntaxException notAName) {
            return Optional.empty();
        }
    }
}
