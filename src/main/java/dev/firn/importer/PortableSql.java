package dev.firn.importer;

import dev.firn.review.schemafolder.FlywayScript;
import dev.firn.schema.Names;
import dev.firn.schema.ddl.DdlStep;
import dev.firn.sql.Lexer;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Token;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.flywaydb.core.api.configuration.Configuration;

/** Turns statements about one database into the text of a migration for any. */
final class PortableSql {
    private final Name database;
    private final Configuration flyway;
    private final Consumer<String> notes;
    private final Pattern qualifier;

    /** A migration's text, and whether Flyway must be told to leave it as it is. */
    record Portable(String text, boolean isVerbatim) {}

    PortableSql(Name database, Configuration flyway, Consumer<String> notes) {
        this.database = database;
        this.flyway = flyway;
        this.notes = notes;
        this.qualifier = Pattern.compile("(?<![\\w$.])(?i:%s)(?=\"?\\.(\"[^\"]+\"|[\\w$]*)\\.[\\w\"])"
                .formatted(Pattern.quote(database.last())));
    }

    /** GET_DDL's CREATE OR REPLACE would empty the object that it describes. */
    static String ifNotExists(String create, ObjectKind kind) {
        List<Token> tokens = Lexer.tokens(create);
        String lastWord = kind.words().replaceFirst(".* ", "");
        Token word =
                tokens.stream().filter(token -> token.is(lastWord)).findFirst().orElseThrow();
        int end = word.position().offset() + word.text().length();
        return create.substring(0, end).replaceFirst("(?i)\\s+or\\s+replace", "") + " if not exists"
                + create.substring(end);
    }

    Portable of(ImportedScript script) {
        boolean isVerbatim = !flyway.isPlaceholderReplacement()
                || Stream.concat(
                                Stream.of(script.purpose()),
                                script.steps().stream().map(DdlStep::script))
                        .anyMatch(text -> text.contains(flyway.getPlaceholderPrefix()));
        List<DdlStep> steps =
                script.steps().stream().map(step -> portable(step, isVerbatim)).toList();
        return new Portable(
                script.purpose().replaceAll("(?m)^", "-- ") + "\n\n" + FlywayScript.of(steps),
                isVerbatim && flyway.isPlaceholderReplacement());
    }

    /**
     * A routine's body may run in its caller's database, or be no SQL. So there the name is not taken out: Flyway puts in
     * that of the database which it deploys to.
     */
    private DdlStep portable(DdlStep step, boolean isVerbatim) {
        String placeholder = "%sflyway%sdatabase%s"
                .formatted(
                        flyway.getPlaceholderPrefix(), flyway.getPlaceholderSeparator(), flyway.getPlaceholderSuffix());
        String sql = Names.withoutDatabase(step.sql(), database.last());
        String general = step.object().kind() == ObjectKind.DATABASE
                ? sql.replaceFirst(
                        "(?<= (on|in) database )" + Pattern.quote(database.display()),
                        Matcher.quoteReplacement(
                                database.display().contains("\"") ? '"' + placeholder + '"' : placeholder))
                : step.object().kind().isRoutine() || sql.contains("$$")
                        ? qualifier.matcher(sql).replaceAll(Matcher.quoteReplacement(placeholder))
                        : sql;
        String written = isVerbatim ? sql : general;
        boolean isNamed = (isVerbatim && !general.equals(sql))
                || Pattern.compile("(?i)(?<![\\w$.])%1$s\"?\\.\\.|\\bdatabase\\s+\"?%1$s(?![\\w$])"
                                .formatted(Pattern.quote(database.last())))
                        .matcher(written)
                        .find();
        if (!isNamed) {
            return new DdlStep(step.object(), written, step.risk(), step.note());
        }
        String note = "The statement for the %s still names the database, and would reach it from any other."
                .formatted(step.object());
        notes.accept(note);
        return new DdlStep(step.object(), written, step.risk(), (note + "\n" + step.note()).strip());
    }
}
