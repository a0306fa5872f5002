package dev.firn.sql.parse;

import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Statement;
import net.sf.jsqlparser.parser.AbstractJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.parser.TokenMgrException;

/** Parses queries, DML and expressions with JSqlParser, and turns its tree into ours. */
final class QueryParser {
    private QueryParser() {}

    /** One of JSqlParser's grammar rules. */
    private interface Rule<T> {
        T read(CCJSqlParser parser) throws ParseException;
    }

    static Statement statement(Cursor cursor) {
        Skeleton skeleton = new Skeleton(cursor);
        return new DmlReader(skeleton).statement(parse(skeleton, CCJSqlParser::SingleStatement));
    }

    static Expression expression(Cursor cursor) {
        Skeleton skeleton = new Skeleton(cursor);
        return new QueryReader(skeleton).expressions().read(parse(skeleton, CCJSqlParser::Expression));
    }

    /** An expression that may have an alias, which is dropped. */
    static Expression item(Cursor cursor) {
        Skeleton skeleton = new Skeleton(cursor);
        return new QueryReader(skeleton)
                .expressions()
                .read(parse(skeleton, CCJSqlParser::SelectItem).getExpression());
    }

    private static <T> T parse(Skeleton skeleton, Rule<T> rule) {
        String text = skeleton.text();
        if (text.isEmpty()) {
            throw skeleton.unexpectedAt(1);
        }
        CCJSqlParser parser = new CCJSqlParser(new StringProvider(text))
                .withDialect(AbstractJSqlParser.Dialect.SNOWFLAKE)
                .withAllowComplexParsing(true);
        try {
            T tree = rule.read(parser);
            if (parser.getToken(1).kind == CCJSqlParserConstants.EOF) {
                return tree;
            }
        } catch (StackOverflowError tooDeep) {
            throw skeleton.unsupported("an expression this long");
        } catch (ParseException | TokenMgrException | IllegalArgumentException | ClassCastException refused) {
            // Its message speaks of stand-ins; the token at which it stopped says all that is of use.
        }
        net.sf.jsqlparser.parser.Token stop = parser.getToken(1);
        throw skeleton.unexpectedAt(stop.kind == CCJSqlParserConstants.EOF ? Integer.MAX_VALUE : stop.beginColumn);
    }
}
