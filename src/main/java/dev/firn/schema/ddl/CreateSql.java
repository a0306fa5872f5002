package dev.firn.schema.ddl;

import dev.firn.schema.ClauseSql;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.diff.ObjectProperties;
import dev.firn.sql.DataType;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Quoting;
import dev.firn.sql.tree.Attachment;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Options;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The CREATE that makes an object as it stands. Clauses are in the order of Snowflake's grammar, and bodies as written. */
public final class CreateSql {
    private static final String INDENT = "    ";

    private final DatabaseObject object;
    private final Create.Mode mode;
    private final StringBuilder sql = new StringBuilder();

    private CreateSql(DatabaseObject object, Create.Mode mode) {
        this.object = object;
        this.mode = mode;
    }

    /**
     * OR REPLACE copies the grants where it can, and keeps a stream's position. The tags and policies are left out
     * unless {@link #holdsAttachments}.
     */
    public static String of(DatabaseObject object, Create.Mode mode) {
        return of(object, mode, key -> true);
    }

    static String of(DatabaseObject object, Create.Mode mode, Predicate<Definition.Key> wanted) {
        return new CreateSql(object, mode).write(wanted);
    }

    public static boolean holdsAttachments(DatabaseObject object, Create.Mode mode) {
        return object.kind().isRelation() && !object.is(ObjectKind.STREAM) && mode != Create.Mode.OR_ALTER;
    }

    static boolean copiesGrants(ObjectKind kind) {
        return kind.isRelation() || kind.isRoutine();
    }

    private String write(Predicate<Definition.Key> wanted) {
        sql.append("create ")
                .append(
                        mode == Create.Mode.OR_REPLACE
                                ? "or replace "
                                : mode == Create.Mode.OR_ALTER ? "or alter " : "")
                .append(modifiers(" ", "SECURE", "TRANSIENT", "MATERIALIZED"))
                .append(object.kindWords())
                .append(mode == Create.Mode.IF_NOT_EXISTS ? " if not exists " : " ")
                .append(object.name().display());
        Definition definition = object.create().definition();
        if (object.is(ObjectKind.STREAM) && definition instanceof Definition.Stream stream) {
            stream(stream);
        } else if (object.kind().isRelation()) {
            relation(wanted);
        } else if (object.kind().isRoutine()) {
            routine();
        } else if (definition instanceof Definition.Policy) {
            sql.append("\nas ").append(ObjectProperties.signature(object)).append(" ->");
            body("", true);
            options();
        } else {
            sql.append(object.has("WITH MANAGED ACCESS") ? " with managed access" : "");
            options();
            clause(
                    "after ",
                    object.parents().stream().sorted().map(Id::toString).collect(Collectors.joining(", ")),
                    "");
            if (object.is(ObjectKind.ALERT)) {
                sql.append("\nif (exists (")
                        .append(block(object.conditionText(), true))
                        .append("\n))");
            } else if (!object.conditionText().isEmpty()) {
                sql.append("\nwhen").append(block(object.conditionText(), true));
            }
            body(object.is(ObjectKind.ALERT) ? "\nthen" : "\nas", true);
        }
        return sql.toString();
    }

    private void stream(Definition.Stream stream) {
        clause("", copyGrants(), "");
        clause(
                "on " + Names.words(stream.sourceKind()) + " ",
                object.streamSource().orElseThrow().toString(),
                "");
        boolean keepsPosition = mode == Create.Mode.OR_REPLACE && stream.sourceKind() != ObjectKind.STAGE;
        clause("at (stream => ", keepsPosition ? Quoting.literal(object.toString()) : "", ")");
        options();
    }

    private void relation(Predicate<Definition.Key> wanted) {
        boolean isTyped = object.is(ObjectKind.TABLE) || object.isCustomIncremental();
        boolean isKnown = object.shape().complete()
                && (!isTyped
                        || object.shape().columns().stream()
                                .noneMatch(column -> column.type().is(DataType.Kind.NULL)));
        boolean isListed = isTyped
                || object.namesColumns()
                || object.shape().columns().stream()
                        .anyMatch(column -> column.comment() != null
                                || !attachments(column.name()).isEmpty());
        if (isKnown && isListed) {
            sql.append(Stream.concat(
                            object.shape().columns().stream().map(column -> column(column, isTyped)),
                            object.keys().stream()
                                    .filter(key -> object.is(ObjectKind.TABLE) && wanted.test(key))
                                    .map(ClauseSql::key))
                    .collect(Collectors.joining(",\n" + INDENT, " (\n" + INDENT, "\n)")));
        } else if (object.create().definition() instanceof Definition.Copy copy) {
            sql.append(" like ").append(copy.source().display());
        }
        if (object.is(ObjectKind.VIEW)) {
            clause("", attachments(null).strip(), "");
            clause("", copyGrants(), "");
            options();
        } else {
            clause("cluster by (", object.is(ObjectKind.TABLE) ? object.clustering() : "", ")");
            options();
            clause("cluster by (", object.is(ObjectKind.TABLE) ? "" : object.clustering(), ")");
            clause("", copyGrants(), "");
            clause("", attachments(null).strip(), "");
            clause("frozen where (", object.frozenWhere(), ")");
        }
        if (object.isCustomIncremental()) {
            sql.append("\nrefresh using (")
                    .append(block(object.bodyText(), true))
                    .append("\n)");
        } else if (!isKnown
                && object.create().definition() instanceof Definition.Table table
                && table.query() != null) {
            sql.append("\nas").append(block(table.query().text(), false));
        } else {
            body("\nas", false);
        }
    }

    private String column(Definition.Column column, boolean isTyped) {
        String line = ClauseSql.column(
                isTyped ? column : new Definition.Column(column.name(), DataType.NULL, false, null, column.comment()),
                attachments(column.name()));
        String comment = column.comment() == null ? "" : " comment " + ClauseSql.string(column.comment());
        return line.length() + INDENT.length() < 100 || comment.isEmpty()
                ? line
                : line.substring(0, line.length() - comment.length()) + "\n" + INDENT + INDENT + comment.strip();
    }

    private void routine() {
        String signature = ObjectProperties.signature(object);
        sql.append(
                copyGrants().isEmpty() ? signature : signature.replaceFirst("\nreturns ", "\ncopy grants\nreturns "));
        sql.append(object.has("RETURNS NULL ON NULL INPUT") ? "\nstrict" : "");
        modifiers("\n", "STRICT", "IMMUTABLE", "MEMOIZABLE")
                .lines()
                .forEach(word -> sql.append('\n').append(word));
        optionLines().forEach(line -> sql.append('\n').append(line));
        sql.append(object.has("EXECUTE AS CALLER") ? "\nexecute as caller" : "");
        String body = object.bodyText();
        if (!body.isEmpty()) {
            sql.append("\nas ")
                    .append(body.contains("$$") || body.endsWith("$") ? Quoting.literal(body) : "$$" + body + "$$");
        }
    }

    private void options() {
        optionLines().forEach(line -> clause("", line, ""));
    }

    /** The comment goes last. */
    private List<String> optionLines() {
        List<String> lines = new ArrayList<>();
        Options options = object.options().without(List.of("PIPE_EXECUTION_PAUSED", "COMMENT", "FINALIZE"));
        if (mode == Create.Mode.OR_REPLACE && object.is(ObjectKind.STREAM)) {
            options = options.without(List.of("SHOW_INITIAL_ROWS"));
        }
        options.values().forEach((name, value) -> lines.add(option(name, value)));
        object.options().value("COMMENT").ifPresent(value -> lines.add(option("COMMENT", value)));
        object.finalizes().ifPresent(root -> lines.add("finalize = " + root));
        return lines;
    }

    /** A few have a grammar of their own. */
    static String option(String name, Options.Value value) {
        return switch (name.toUpperCase(Locale.ROOT)) {
            case "ORDERED" -> value.text().equals("TRUE") ? "order" : "noorder";
            case "ALLOWED_VALUES" ->
                "allowed_values " + value.items().stream().map(ClauseSql::value).collect(Collectors.joining(", "));
            case "TRIGGERS" ->
                "triggers "
                        + value.text()
                                .replaceAll("([0-9]+)% (\\w+),?", "on $1 percent do $2")
                                .toLowerCase(Locale.ROOT);
            default -> ClauseSql.option(name, value);
        };
    }

    /** Those of a column, or with null those of the object. */
    private String attachments(@Nullable String column) {
        return holdsAttachments(object, mode) ? attachments(object, column) : "";
    }

    static String attachments(DatabaseObject object, @Nullable String column) {
        List<Attachment> own = object.attachments().stream()
                .filter(link -> Objects.equals(link.column(), column))
                .toList();
        String tags = own.stream()
                .filter(link -> link.kind() == ObjectKind.TAG)
                .map(ClauseSql::attachment)
                .sorted()
                .collect(Collectors.joining(", "));
        return own.stream()
                        .filter(link -> link.kind() != ObjectKind.TAG)
                        .map(link -> " with " + Names.words(link.kind()) + " " + ClauseSql.attachment(link))
                        .collect(Collectors.joining())
                + (tags.isEmpty() ? "" : " with tag (" + tags + ")");
    }

    private String copyGrants() {
        return mode == Create.Mode.OR_REPLACE && copiesGrants(object.kind()) ? "copy grants" : "";
    }

    private String modifiers(String ending, String... words) {
        return Stream.of(words)
                .filter(object::has)
                .map(word -> word.toLowerCase(Locale.ROOT) + ending)
                .collect(Collectors.joining());
    }

    private void clause(String opening, String text, String closing) {
        if (!text.isEmpty()) {
            sql.append('\n').append(INDENT).append(opening).append(text).append(closing);
        }
    }

    private void body(String opening, boolean isIndented) {
        if (!object.bodyText().isEmpty()) {
            sql.append(opening).append(block(object.bodyText(), isIndented));
        }
    }

    /** The text has lost the indent of its first line. The other lines stay as they are, since a string may span them. */
    static String block(String text, boolean isIndented) {
        int indent = text.lines()
                .skip(1)
                .filter(line -> !line.isBlank())
                .mapToInt(line -> line.length() - line.stripLeading().length())
                .min()
                .orElse(isIndented ? INDENT.length() : 0);
        return "\n" + " ".repeat(Math.min(indent, INDENT.length())) + text;
    }
}
