package dev.firn.cli.print;

import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Option;

/** The {@code --format} option, for a command that prints rows to mix in. */
public final class FormatOption {
    @Option(names = "--format", paramLabel = "FORMAT", description = "table, csv or json. Default: table.")
    private Format format = Format.TABLE;

    public Format value() {
        return format;
    }

    public void print(PrintWriter out, List<String> columns, Iterable<? extends List<?>> rows) {
        format.print(out, columns, rows);
    }
}
