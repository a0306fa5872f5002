package dev.firn.local.session;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The patterns of SHOW ... LIKE and {@code * ILIKE}. */
public final class Patterns {
    private Patterns() {}

    /** The pattern ignores case, and its underscore is a wildcard. With none, every name matches. */
    public static boolean like(@Nullable String like, String name) {
        if (like == null) {
            return true;
        }
        String pattern = Pattern.compile("\\\\?.", Pattern.DOTALL)
                .matcher(like.replaceAll("%+", "%"))
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group().equals("%")
                                ? ".*"
                                : found.group().equals("_")
                                        ? "."
                                        : Pattern.quote(found.group().replaceFirst("^\\\\(?=.)", ""))));
        return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE | Pattern.DOTALL)
                .matcher(name)
                .matches();
    }
}
