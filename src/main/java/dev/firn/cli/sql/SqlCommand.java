package dev.firn.cli.sql;

import dev.firn.cli.common.Exit;
import dev.firn.cli.common.Failures;
import dev.firn.cli.common.Subcommand;
import dev.firn.cli.print.Format;
import dev.firn.cli.print.FormatOption;
import dev.firn.failure.Failure;
import dev.firn.sql.Position;
import dev.firn.sql.Script;
import dev.firn.sql.SqlSyntaxException;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Rows;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sql",
        description = {
            "Run statements in order, stopping at the first error.",
            "A table is printed for every statement; csv and json hold the last statement's rows."
        },
        footer = {"  firn sql \"select * from gold.daily_revenue\" --format csv", "  firn sql -f backfill.sql --env dev"
        })
public final class SqlCommand extends Subcommand {
    private static final long MAX_FILE_BYTES = 64L << 20;

    @Parameters(arity = "0..1", paramLabel = "SQL", description = "Statements, separated by semicolons.")
    private @Nullable String text;

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "Read the statements from a UTF-8 file.")
    private @Nullable Path file;

    @Mixin
    private FormatOption format;

    @Override
    protected boolean printsVerbatim() {
        return true;
    }

    @Override
    protected Exit run() throws IOException {
        List<Script.Piece> statements = statements();
        try (Warehouse warehouse = connect()) {
            for (int index = 0; index < statements.size(); index++) {
                Rows rows = execute(warehouse, statements, index);
                if (format.value() == Format.TABLE && status(rows) != null) {
                    out().println(status(rows));
                } else if (format.value() == Format.TABLE || index == statements.size() - 1) {
                    format.print(
                            out(),
                            rows.columns(),
                            rows.rows().stream().map(Row::values).toList());
                    if (index < statements.size() - 1) {
                        out().println();
                    }
                }
            }
        }
        return Exit.OK;
    }

    private Rows execute(Warehouse warehouse, List<Script.Piece> statements, int index) {
        Script.Piece statement = statements.get(index);
        // No other comment is passed on: behind one, the driver would not recognise a PUT or a GET.
        String mark = statement
                .snowflakeOnly()
                .map(reason -> "-- firn:snowflake-only " + reason + "\n")
                .orElse("");
        try {
            Rows rows = warehouse.run(mark + statement.text());
            String status = status(rows);
            if (!mark.isEmpty() && status != null && environment().isLocal()) {
                warn(place(statement.position()) + ": " + status);
            }
            return rows;
        } catch (WarehouseException problem) {
            Failure failure = Failures.of(problem);
            String number = failure.kind() == Failure.Kind.FINDING && problem.errorCode() > 0
                    ? "%06d (%s): ".formatted(problem.errorCode(), problem.sqlState())
                    : "";
            boolean isAlone = file == null && statements.size() == 1;
            throw new Failure(
                            failure.kind(),
                            new Failure.Account(
                                    failure.id(),
                                    isAlone ? "" : place(statement.position()),
                                    number + failure.getMessage(),
                                    isAlone
                                            ? ""
                                            : "Stopped at statement %d of %d. Those before it have run."
                                                    .formatted(index + 1, statements.size())),
                            false)
                    .causedBy(problem);
        }
    }

    /** The one-line answer of a statement that has no rows to give. */
    private static @Nullable String status(Rows rows) {
        return rows.columns().equals(List.of("status")) && rows.rows().size() == 1
                ? rows.rows()
                        .get(0)
                        .optionalText("status")
                        .filter(line -> line.chars().noneMatch(Character::isISOControl))
                        .orElse(null)
                : null;
    }

    private List<Script.Piece> statements() throws IOException {
        try {
            List<Script.Piece> statements = Script.split(source());
            if (statements.isEmpty()) {
                throw Failure.badInput("usage", (file == null ? "the text" : file) + " holds no statement.", "");
            }
            return statements;
        } catch (SqlSyntaxException problem) {
            throw Failure.finding(
                    "step-failed", place(problem.position()) + ": " + problem.getMessage(), "Nothing was run.");
        }
    }

    private String source() throws IOException {
        if (text != null && file == null) {
            return text;
        }
        if (text != null || file == null) {
            throw Failure.badInput("usage", "give either the SQL, in quotes, or -f FILE.", "See `firn sql --help`.");
        }
        if (Files.isDirectory(file)) {
            throw Failure.badInput("usage", file + " is a folder.", "Name a file of SQL statements.");
        }
        if (Files.size(file) > MAX_FILE_BYTES) {
            throw Failure.badInput(
                    "usage", file + " is over " + (MAX_FILE_BYTES >> 20) + " MB.", "Load data with `firn load`.");
        }
        try {
            return Files.readString(file).replaceFirst("^\uFEFF", "");
        } catch (CharacterCodingException notText) {
            throw Failure.badInput("usage", file + " is not UTF-8 text.", "Save it as UTF-8 and try again.");
        }
    }

    private String place(Position position) {
        return (file == null ? "line " : file + ":") + position.line();
    }
}
