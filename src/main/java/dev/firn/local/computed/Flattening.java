package dev.firn.local.computed;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rows of FLATTEN for one input, as a JSON array of arrays of text. See https://docs.snowflake.com/en/sql-reference/functions/flatten */
final class Flattening {
    private static final Pattern PLAIN_KEY = Pattern.compile("[A-Za-z_][\\w$]*");
    private static final Object NONE = Variants.Nothing.NULL;

    private final boolean recursive;
    private final String mode;
    private final List<List<Object>> rows = new ArrayList<>();

    private Flattening(boolean recursive, String mode) {
        this.recursive = recursive;
        this.mode = mode;
    }

    /** From the input, path, outer, recursive and mode to KEY, PATH, INDEX, VALUE and, below the top, THIS. */
    static void addTo(Operations all) {
        all.add("FLATTEN", "1", given -> {
            Flattening flattening = new Flattening(given.flag(3, false), given.text(4));
            flattening.expand(Variants.path(given.variant(0), given.text(1)), given.text(1), true);
            if (flattening.rows.isEmpty() && given.flag(2, false)) {
                flattening.rows.add(List.of(NONE, given.isNull(0) ? NONE : given.text(1), NONE, NONE, NONE));
            }
            return Variants.json(flattening.rows);
        });
    }

    private void expand(@Nullable Object holder, String path, boolean top) {
        if (holder instanceof Map<?, ?> members && !mode.equals("ARRAY")) {
            Object self = top ? NONE : Variants.write(holder);
            members.forEach((key, value) -> add(
                    key,
                    path
                            + (!PLAIN_KEY.matcher(key.toString()).matches()
                                    ? "['" + key + "']"
                                    : path.isEmpty() ? key : "." + key),
                    NONE,
                    value,
                    self));
        } else if (holder instanceof List<?> items && !mode.equals("OBJECT")) {
            Object self = top ? NONE : Variants.write(holder);
            for (int index = 0; index < items.size(); index++) {
                add(NONE, path + "[" + index + "]", String.valueOf(index), items.get(index), self);
            }
        }
    }

    private void add(Object key, String path, Object index, Object value, Object self) {
        if (value != Variants.Nothing.UNDEFINED) {
            rows.add(List.of(key, path, index, Variants.write(value), self));
        }
        if (recursive) {
            expand(value, path, false);
        }
    }
}
