package dev.firn.local.query;

import dev.firn.local.api.Result;
import dev.firn.local.session.DuckQuery;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Remembers the answers to queries of constants and operators alone. Drivers ask for the current role, and scripts test
 * their variables, over and over, and DuckDB needs a millisecond even for those.
 */
final class ConstantAnswers {
    private static final int LONGEST = 500;
    private static final int MOST = 2000;
    private static final Pattern TEXT = Pattern.compile("'[^']*'");
    private static final Pattern MAY_VARY = Pattern.compile("(?i)\\bfrom\\b|\\bcurrent_|\\w(?<!cast|decimal)\\(");
    private static final Map<DuckQuery, Result> KNOWN = new ConcurrentHashMap<>();

    private ConstantAnswers() {}

    static Result of(DuckQuery query, Supplier<Result> asking) {
        String sql = query.sql();
        if (sql.length() > LONGEST
                || MAY_VARY.matcher(TEXT.matcher(sql).replaceAll("''")).find()) {
            return asking.get();
        }
        Result answer = KNOWN.get(query);
        if (answer == null) {
            answer = asking.get();
            if (KNOWN.size() >= MOST) {
                KNOWN.clear();
            }
            KNOWN.put(query, answer);
        }
        return answer;
    }
}
