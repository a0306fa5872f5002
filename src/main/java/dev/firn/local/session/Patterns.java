package dev.firn.local.session;

import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The patterns of SHOW ... LIKE and {@code * ILIKE}. */
public final class Patterns {
    private static final Pattern SYMBOL = Pattern.compile("\\\\?.", Pattern.DOTALL);

    private Patterns() {}

    /** The pattern ignores case, and its underscore is a wildcard. With none, every name matches. */
    public static Predicate<String> like(@Nullable String like) {
        if (like == null) {
            return name -> true;
        }
        String pattern = SYMBOL.matcher(like.replaceAll("%+", "%"))
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group().equals("%")
                                ? ".*"
                                : found.group().equals("_")
                                        ? "."
                                        : Pattern.quote(found.group().replaceFirst("^\\\\(?=.)", ""))));
        return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE | Pattern.DOTALL)
                .asMatchPredicate();
    }
}
