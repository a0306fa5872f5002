package dev.firn.review.schemafolder;

import dev.firn.deploy.SplitCheck;
import dev.firn.schema.ddl.DdlStep;
import dev.firn.sql.Quoting;
import java.util.List;

/** Statements as the text of a migration, which Flyway splits where Snowflake would. */
public final class FlywayScript {
    private FlywayScript() {}

    /** A blank line sets off each statement that has a note or several lines. */
    public static String of(List<DdlStep> steps) {
        StringBuilder text = new StringBuilder();
        boolean wasShort = false;
        for (DdlStep step : steps) {
            String lines = new DdlStep(step.object(), whole(step.sql()), step.risk(), step.note()).script();
            boolean isShort = lines.lines().count() == 1;
            text.append(text.isEmpty() || (isShort && wasShort) ? "" : "\n").append(lines);
            wasShort = isShort;
        }
        return text.toString();
    }

    /** Flyway does not look inside a string. */
    public static String whole(String statement) {
        boolean mayBeCut = statement.matches("(?is).*(;|/|\\b(if|begin|case|for|while|loop|repeat|declare|end)\\b).*");
        if (!mayBeCut || SplitCheck.of(statement + ";\nselect 1;").isEmpty()) {
            return statement;
        }
        return "execute immediate "
                + (statement.contains("$$") ? Quoting.literal(statement) : "$$\n" + statement + "\n$$");
    }
}
