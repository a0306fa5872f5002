package dev.firn.cli.pipeline;

import dev.firn.failure.Failure;
import dev.firn.intake.ColumnRules;
import dev.firn.intake.ReadOptions;
import dev.firn.intake.ReadOptions.DateOrder;
import dev.firn.intake.ReadOptions.DecimalMark;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how a file is written, whatever feed it is for. */
public final class FileFormOptions {
    @Option(
            names = "--columns",
            paramLabel = "A,B,...",
            description = "The names, for a file with no header; - skips a column.")
    private @Nullable String columns;

    @Option(names = "--sheet", paramLabel = "NAME", description = "The sheet, where more than one has rows.")
    private @Nullable String sheet;

    @Option(
            names = "--date-order",
            paramLabel = "dmy|mdy",
            description = "Whether 05/02/2026 has the day or the month first. Default: as the file shows.")
    private @Nullable DateOrder dateOrder;

    @Option(
            names = "--decimal",
            paramLabel = "point|comma",
            description = "The decimal mark. Default: as the file shows.")
    private @Nullable DecimalMark decimal;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "For files without a byte-order mark. Default: UTF-8 or Windows-1252.")
    private @Nullable String encoding;

    @Option(
            names = "--timezone",
            paramLabel = "ZONE",
            description = "The zone of times that state no offset, such as Europe/Berlin. Default: UTC.")
    private @Nullable String timezone;

    public ReadOptions options() {
        return new ReadOptions(
                ColumnRules.NONE, null, ReadOptions.names(columns), sheet, dateOrder, decimal, charset(), zone());
    }

    private @Nullable Charset charset() {
        try {
            return encoding == null ? null : Charset.forName(encoding);
        } catch (IllegalArgumentException unknown) {
            throw Failure.badInput(
                    "usage",
                    "--encoding " + encoding + " is not a known encoding.",
                    "Try utf-8, windows-1252 or shift_jis.");
        }
    }

    private @Nullable ZoneId zone() {
        try {
            return timezone == null ? null : ZoneId.of(timezone);
        } catch (DateTimeException unknown) {
            throw Failure.badInput(
                    "usage",
                    "--timezone " + timezone + " is not a known zone.",
                    "Give a name such as America/New_York, or an" + " offset such as +05:30.");
        }
    }
}
