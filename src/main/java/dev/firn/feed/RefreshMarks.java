package dev.firn.feed;

import dev.firn.sql.Lexer;
import dev.firn.sql.Token;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A custom incremental table stops refreshing when a table that it reads gains a column, until the SQL in its REFRESH
 * USING has changed. A mark is a change that does nothing else: {@code 'silver.orders.coupon' is not null}.
 *
 * @see <a href="https://docs.snowflake.com/en/user-guide/dynamic-tables/custom-incrementalization#limitations">Limits</a>
 */
final class RefreshMarks {
    private RefreshMarks() {}

    /** The script, with a mark for this column in each REFRESH USING that reads the feed. */
    static String renew(String script, String feed, String column) {
        List<Token> tokens = Lexer.tokens(script).stream()
                .filter(token -> token.kind() != Token.Kind.COMMENT)
                .toList();
        StringBuilder text = new StringBuilder(script);
        // From the end, so that an edit moves nothing that is still to come.
        for (int index = tokens.size() - 4; index >= 0; index--) {
            if (tokens.get(index).is("REFRESH") && tokens.get(index + 1).is("USING")) {
                List<Token> body = bracketed(tokens.subList(index + 2, tokens.size()));
                if (reads(body, feed)) {
                    mark(text, body, "silver." + feed + ".", column);
                }
            }
        }
        return text.toString();
    }

    private static boolean reads(List<Token> body, String feed) {
        return IntStream.range(2, body.size())
                .anyMatch(index -> body.get(index).value().equalsIgnoreCase(feed)
                        && body.get(index - 1).is(".")
                        && (body.get(index - 2).is("SILVER")
                                || body.get(index - 2).is("BRONZE")));
    }

    private static void mark(StringBuilder text, List<Token> body, String table, String column) {
        String literal = "'" + table + column + "'";
        Optional<Token> earlier = IntStream.range(0, body.size() - 1)
                .filter(index -> body.get(index).text().startsWith("'" + table)
                        && body.get(index + 1).is("IS"))
                .mapToObj(body::get)
                .findFirst();
        if (earlier.isPresent()) {
            text.replace(earlier.get().position().offset(), earlier.get().endOffset(), literal);
        } else if (body.get(0).is("MERGE")) {
            text.insert(endOfOn(body), "\n        and " + literal + " is not null");
        } else {
            text.insert(body.get(body.size() - 1).endOffset(), "\n    ) where " + literal + " is not null");
            text.insert(startOfQuery(body), "select * from (\n    ");
        }
    }

    private static int endOfOn(List<Token> merge) {
        int index = 1;
        while (index + 3 < merge.size()
                && !(merge.get(index).is("WHEN")
                        && merge.get(index + (merge.get(index + 1).is("NOT") ? 2 : 1))
                                .is("MATCHED"))) {
            index++;
        }
        return merge.get(index - 1).endOffset();
    }

    /** What follows INSERT INTO SELF and its list of columns, if it has one. */
    private static int startOfQuery(List<Token> insert) {
        List<Token> rest = insert.subList(3, insert.size());
        boolean listsColumns =
                rest.get(0).is("(") && (rest.get(2).is(",") || rest.get(2).is(")"));
        return rest.get(listsColumns ? bracketed(rest).size() + 2 : 0)
                .position()
                .offset();
    }

    /** The tokens inside the bracket with which these begin. */
    private static List<Token> bracketed(List<Token> tokens) {
        int end = 1;
        for (int depth = 1; end < tokens.size() - 1; end++) {
            depth += tokens.get(end).is("(") ? 1 : tokens.get(end).is(")") ? -1 : 0;
            if (depth == 0) {
                break;
            }
        }
        return tokens.subList(1, end);
    }
}
