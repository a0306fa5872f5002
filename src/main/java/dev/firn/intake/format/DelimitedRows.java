package dev.firn.intake.format;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.firn.intake.Limits;
import dev.firn.intake.Progress;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.Text;
import dev.firn.intake.format.FileRow.RowSyntax;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Delimited text under one separator. FastCSV splits it; this class notes each liberty that a row takes. */
record DelimitedRows(Path file, Decoding decoding, char separator) implements RowSource {
    private static final String SEPARATORS = ",;\t|";
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=([\t!#-~])\"?[,;\t ]*[\r\n]");

    static List<RowSource> candidates(Path file, Decoding decoding, String head) {
        Matcher hint = SEPARATOR_LINE.matcher(head);
        // A file that is saved again can keep a sep= line that is no longer true.
        return ((hint.lookingAt() ? hint.group(1) : "") + SEPARATORS)
                .chars()
                .distinct()
                .<RowSource>mapToObj(separator -> new DelimitedRows(file, decoding, (char) separator))
                .toList();
    }

    @Override
    public List<String> form() {
        return separator == ','
                ? List.of()
                : List.of((separator == '\t' ? "tabs" : "'" + separator + "'") + " between fields");
    }

    @Override
    public RowCursor open(List<Integer> wanted, Progress progress) throws IOException {
        return new RecordPass(new LineFeeder(decoding.open(progress)));
    }

    private final class RecordPass extends AbstractBaseCsvCallbackHandler<List<String>> implements RowCursor {
        private final LineFeeder feeder;
        private @Nullable Iterator<List<String>> records;
        private List<String> cells = new ArrayList<>();
        private long line = 1;

        /** The length that the record has if it is written as RFC 4180 says; negative once it cannot be. */
        private long standardLength;

        RecordPass(LineFeeder feeder) {
            this.feeder = feeder;
        }

        @Override
        protected void handleField(int index, char[] characters, int offset, int length, boolean quoted) {
            cells.add(new String(characters, offset, length));
            standardLength += length + (quoted ? 3 : 1);
            for (int at = offset; !feeder.isPlain() && at < offset + length; at++) {
                standardLength += characters[at] != '"' ? 0 : quoted ? 1 : Integer.MIN_VALUE;
            }
        }

        @Override
        protected List<String> buildRecord() {
            return cells;
        }

        @Override
        public @Nullable FileRow next() throws IOException {
            feeder.startRecord();
            cells = new ArrayList<>(cells.size());
            standardLength = 0;
            RowSyntax syntax = parse();
            if (syntax == null) {
                return null;
            }
            if (cells.size() > Limits.COLUMNS) {
                throw beyondLimit("This row has more than " + Text.count(Limits.COLUMNS, "column"));
            }
            for (int cell = 0; !feeder.isPlain() && cell < cells.size(); cell++) {
                decoding.inspect(line, cells.get(cell));
            }
            FileRow row = new FileRow(line, cells, FileRow.NO_NUMBERS, 0, syntax);
            line += feeder.lines();
            return row;
        }

        private @Nullable RowSyntax parse() throws IOException {
            boolean found;
            try {
                if (records == null) {
                    records = CsvReader.builder()
                            .fieldSeparator(separator)
                            .trimWhitespacesAroundQuotes(true)
                            .skipEmptyLines(false)
                            .allowExtraFields(true)
                            .allowMissingFields(true)
                            .build(this, feeder)
                            .iterator();
                }
                found = records.hasNext() && records.next() != null;
            } catch (UncheckedIOException failure) {
                throw failure.getCause();
            } catch (CsvParseException textAfterQuote) {
                if (textAfterQuote.getCause() instanceof RefusedFileException refusal) {
                    throw refusal;
                }
                records = null;
                feeder.finishLine();
                requireShort();
                return splitAroundStrayQuotes();
            }
            requireShort();
            if (!found) {
                return null;
            }
            if (feeder.hasEnded()) {
                throw unclosedQuote(cells.subList(0, cells.size() - 1));
            }
            boolean standard = standardLength == feeder.record().length() && feeder.hasRegularLineEnds();
            return feeder.lines() > 1 ? RowSyntax.MULTILINE : standard ? RowSyntax.STANDARD : RowSyntax.LOOSE;
        }

        /** Text such as "Big" mug means what it says. Libraries either stop at it or drop its quotes. */
        private RowSyntax splitAroundStrayQuotes() {
            String between = Pattern.quote(String.valueOf(separator));
            Matcher cell = Pattern.compile(
                            "\\G(?: *\"((?:[^\"]++|\"\")*+)\" *|([^\n" + between + "]*+))(?:" + between + "|\n\\z)")
                    .matcher(feeder.record());
            cells.clear();
            boolean broken = false;
            int end = 0;
            for (; cell.find(); end = cell.end()) {
                String bare = Objects.toString(cell.group(2), "").strip();
                broken |= bare.startsWith("\"") && (bare.endsWith("\"") || bare.lastIndexOf('"') == 0);
                cells.add(cell.group(1) == null ? cell.group(2) : cell.group(1).replace("\"\"", "\""));
            }
            if (end < feeder.record().length()) {
                throw unclosedQuote(cells);
            }
            return broken ? RowSyntax.BROKEN : RowSyntax.LOOSE;
        }

        private void requireShort() {
            if (feeder.isTooLong()) {
                throw beyondLimit(
                        feeder.lines() > 0
                                ? "A quote in this row is unclosed, or its field is over 1 MiB"
                                : "This row is longer than 1 MiB");
            }
        }

        private RefusedFileException unclosedQuote(List<String> before) {
            return new RefusedFileException(
                    file,
                    line
                            + String.join("", before)
                                    .chars()
                                    .filter(each -> each == '\n')
                                    .count(),
                    "unclosed-quote",
                    "A quote opens on this line and is not closed, so the rows after it cannot be told apart.",
                    "close or remove it; inside a quoted value a quote is written twice. If this is the last line, the"
                            + " file may have been cut short.");
        }

        private RefusedFileException beyondLimit(String cause) {
            return Limits.exceeded(
                    file + ":" + line,
                    cause,
                    "check the file's quotes and line ends, or export it without the columns that you do not need.");
        }

        @Override
        public void close() throws IOException {
            feeder.close();
        }
    }
}
