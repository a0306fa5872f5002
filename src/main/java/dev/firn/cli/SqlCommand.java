package dev.firn.cli;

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
final class SqlCommand extends Subcommand {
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
    Exit run() throws IOException {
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
            if (!mark.isEmpty() && status != null && status.startsWith("Skipped locally")) {
                warn(place(statement.position()) + status);
            }
            return rows;
        } catch (WarehouseException problem) {
            Failure failure = Failure.of(problem);
            String message = (failure.exit() == Exit.FINDING && problem.errorCode() > 0
                            ? "%06d (%s): ".formatted(problem.errorCode(), problem.sqlState())
                            : "")
                    + failure.getMessage();
            if (file == null && statements.size() == 1) {
                throw new Failure(failure.exit(), message, problem);
            }
            throw new Failure(
                    failure.exit(),
                    "%s%s%nStopped at statement %d of %d. Those before it have run."
                            .formatted(place(statement.position()), message, index + 1, statements.size()));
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
                throw new Failure(Exit.USAGE, (file == null ? "the text" : file) + " holds no statement.");
            }
            return statements;
        } catch (SqlSyntaxException problem) {
            throw new Failure(Exit.FINDING, place(problem.position()) + problem.getMessage() + "\nNothing was run.");
        }
    }

    private String source() throws IOException {
        if (text != null && file == null) {
            return text;
        }
        if (text != null || file == null) {
            throw new Failure(Exit.USAGE, "give either the SQL, in quotes, or -f FILE.\nSee `firn sql --help`.");
        }
        if (Files.isDirectory(file)) {
            throw new Failure(Exit.USAGE, file + " is a folder. Name a file of SQL statements.");
        }
        if (Files.size(file) > MAX_FILE_BYTES) {
            throw new Failure(
                    Exit.USAGE, file + " is over " + (MAX_FILE_BYTES >> 20) + " MB. Load data with `firn load`.");
        }
        try {
            return Files.readString(file).replaceFirst("^\uFEFF", "");
        } catch (CharacterCodingException notText) {
            throw new Failure(Exit.USAGE, file + " is not UTF-8 text. Save it as UTF-8 and try again.");
        }
    }

    private String place(Position position) {
        return (file == null ? "line " : file + ":") + position.line() + ": ";
    }
}
