package dev.firn.sql;

/** SQL kept as text inside a definition, such as a view's query or a task's body, with its place in the script. */
public record Fragment(String text, Position position) {
    public Statement statement() {
        return Parser.statement(text, position);
    }

    public Expression expression() {
        return Parser.expression(text, position);
    }

    public Query query() {
        if (statement() instanceof Query query) {
            return query;
        }
        throw SqlSyntaxException.invalid("a query is expected here", position);
    }
}
