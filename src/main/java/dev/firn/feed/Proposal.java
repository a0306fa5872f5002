package dev.firn.feed;

import dev.firn.feed.FeedDeclaration.HandWritten;
import dev.firn.intake.ReadOptions;
import dev.firn.intake.ReadOptions.DecimalMark;
import dev.firn.intake.Text;
import dev.firn.intake.columns.FileSample;
import dev.firn.intake.format.RecordShape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A feed's names, kinds and key as its sample suggests them, with the reasons. */
final class Proposal {
    static final int MOST_ROWS = 200_000;
    static final int MOST_COLUMNS = 300;
    private static final String LIKE_A_VERSION = "(last_)?(updated|modified)(_at|_on|_date|_time)?";

    private final FeedRequest request;
    private final String singular;
    private final List<SampleColumn> columns = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final Optional<SampleColumn> version;
    private final Optional<SampleColumn> deleted;
    private final FeedMode mode;
    private final boolean isEnvelope;
    private final KeyChoice key;
    private final PersonalColumns personal;
    private final ReadOptions options;

    /** The known persons are the columns by which the project's other feeds know one. */
    Proposal(FeedRequest request, String name, List<String> knownPersons) throws IOException {
        this.request = request;
        singular = Identifiers.singular(name);
        refuseContradictions(request);
        FileSample sample = read(name);
        isEnvelope = isMerge() && ChangeColumns.isEnvelope(sample.names());
        addColumns(sample);
        deleted = special(request.deleted(), "--deleted-column", this::isDeletionFlag)
                .or(() -> special(Optional.empty(), "", ChangeColumns::isOperation));
        mode = request.deleted().isEmpty()
                        && deleted.filter(ChangeColumns::isOperation).isPresent()
                ? request.mode().withDeletionWord("D")
                : request.mode();
        // A deletion's own updated_at is that of the row before it, or a filler.
        boolean holdsChanges = mode.deletionWord().isPresent()
                || deleted.filter(ChangeColumns::isFlag).isPresent();
        version = special(
                        request.version(),
                        "--version-column",
                        column -> !holdsChanges
                                && column.name().matches(LIKE_A_VERSION)
                                && column.kind().isTime())
                .or(() -> ChangeColumns.position(holdsChanges ? columns : List.of()));
        if (isEnvelope) {
            leaveOutEnvelope();
        }

        List<SampleColumn> others = new ArrayList<>(columns);
        Stream.concat(version.stream(), deleted.stream()).forEach(others::remove);
        boolean mayRepeat = version.isPresent() || holdsChanges || (mode.hasHistory() && isMerge());
        if (mode.isAppend()) {
            key = new KeyChoice(List.of(), "each row is an event, and is kept");
        } else if (request.key().isEmpty()) {
            key = KeyChoice.propose(others, singular, mayRepeat);
        } else {
            key = KeyChoice.given(
                    keyHeaders().map(header -> column(header, "--key")).toList(), mayRepeat);
        }
        personal = PersonalColumns.of(
                special(request.person(), "--person", column -> false),
                request.personal().stream()
                        .map(header -> column(header, "--personal"))
                        .toList(),
                columns,
                Stream.of(key.columns().stream(), version.stream(), deleted.stream())
                        .flatMap(each -> each)
                        .toList(),
                knownPersons);
        options = SampleConventions.of(request, columns, notes).withMapping(mapping());
    }

    private static void refuseContradictions(FeedRequest request) {
        request.mode()
                .contradiction(
                        !request.key().isEmpty(),
                        request.version().isPresent(),
                        request.deleted().isPresent())
                .ifPresent(cause -> {
                    throw Refusals.of("those options contradict each other: " + cause + ".", "Leave one of them out.");
                });
        request.mode()
                .deletionWord()
                .filter(word -> !word.matches(FeedMode.WORD))
                .ifPresent(word -> {
                    throw Refusals.of(
                            "%s cannot be the word for a deletion.".formatted(Text.quoted(word)),
                            "Give one word of letters and digits, as in --deleted-column 'Op=D'.");
                });
    }

    private boolean isMerge() {
        return !request.mode().isSnapshot() && !request.mode().isAppend();
    }

    /** In change records, a column called is_deleted is the source table's own. */
    private boolean isDeletionFlag(SampleColumn column) {
        return ChangeColumns.isFlag(column)
                || (column.name().equals("is_deleted")
                        && column.kind() == ColumnKind.BOOLEAN
                        && columns.stream()
                                .noneMatch(other -> ChangeColumns.isFlag(other) || ChangeColumns.isOperation(other)));
    }

    /** Of what surrounds the row, only what an option or the merge needs is kept. */
    private void leaveOutEnvelope() {
        List<SampleColumn> needed = Stream.concat(
                        Stream.concat(version.stream(), deleted.stream()),
                        Stream.concat(keyHeaders(), request.kinds().keySet().stream())
                                .map(header -> column(header, "--key")))
                .toList();
        columns.removeIf(column -> !column.header().startsWith(ChangeColumns.ROW) && !needed.contains(column));
        notes.add("These are Debezium's events. Of their envelope, --kind PATH=KIND keeps more.");
    }

    private FileSample read(String name) throws IOException {
        List<String> whole = request.kinds().entrySet().stream()
                .filter(given -> given.getValue() == ColumnKind.VARIANT)
                .flatMap(given -> spellings(given.getKey()).map(Text::letters))
                .toList();
        RecordShape shape = new RecordShape(
                name, isMerge(), path -> !path.equals("before"), path -> whole.contains(Text.letters(path)));
        FileSample sample = FileSample.read(
                request.sample(),
                shape,
                request.key().stream()
                        .flatMap(given -> Stream.concat(Stream.of(given), Stream.of(given.split(" *, *", -1))))
                        .distinct()
                        .toList(),
                request.options(),
                MOST_ROWS);
        if (sample.rows().isEmpty()) {
            throw Refusals.of(
                    request.sample() + " has a header and no rows, so it says nothing of their kinds.",
                    "Give --from a file with some rows.");
        }
        if (sample.names().size() > MOST_COLUMNS) {
            throw Refusals.of(
                    "%s has %d columns, and a feed may have %d."
                            .formatted(request.sample(), sample.names().size(), MOST_COLUMNS),
                    "Give --from a file with fewer.");
        }
        if (sample.rows().size() == MOST_ROWS) {
            notes.add("Only the first %s were read.".formatted(Text.count(MOST_ROWS, "row")));
        }
        if (request.mode().deletionWord().isPresent()
                && request.deleted().equals(Optional.of("Op"))
                && sample.names().stream().noneMatch("Op"::equalsIgnoreCase)) {
            notes.add("The sample has no Op, so it is taken for DMS's full load.");
            return sample.withEmpty("Op");
        }
        return sample;
    }

    private void addColumns(FileSample sample) {
        request.kinds().keySet().forEach(header -> position(sample.names(), header, "--kind"));
        Optional<Integer> flag = request.deleted().map(header -> position(sample.names(), header, "--deleted-column"));
        Optional<Integer> order = request.version().map(header -> position(sample.names(), header, "--version-column"));
        boolean hasWord = request.mode().deletionWord().isPresent();
        DecimalMark mark = Objects.requireNonNullElse(request.options().decimal(), DecimalMark.POINT);
        for (int index = 0; index < sample.names().size(); index++) {
            int position = index;
            String header = sample.names().get(index);
            List<String> cells =
                    sample.rows().stream().map(row -> row.get(position)).toList();
            boolean isEmpty = cells.stream().allMatch(Text::isAbsent);
            if (header.isBlank() || header.equals("-")) {
                if (!isEmpty) {
                    notes.add("Column %d has no name, so it is left out.".formatted(index + 1));
                }
                continue;
            }
            if (sample.inOtherArrays().contains(header)) {
                notes.add(
                        "%s lies in an array, so it is left out. Another feed, with a path through that array in its key, can take it, and --kind ARRAY=variant keeps an array whole."
                                .formatted(Text.quoted(header)));
                continue;
            }
            if (sample.names().indexOf(header) != index) {
                throw Refusals.of(
                        "two columns of %s are called %s.".formatted(request.sample(), Text.quoted(header)),
                        "Rename one of them.");
            }
            String own = isEnvelope ? header.replaceFirst("^after\\.", "") : header;
            KindGuess guess = request.kinds().entrySet().stream()
                    .filter(given -> position(sample.names(), given.getKey(), "--kind") == position)
                    .map(given -> KindGuess.of(given.getValue(), "given"))
                    .findFirst()
                    .orElseGet(() -> flag.equals(Optional.of(position))
                            ? hasWord
                                    ? KindGuess.of(ColumnKind.TEXT, "it holds the word for a deletion")
                                    : KindGuess.of("is", cells, mark)
                            : KindGuess.of(own, cells, mark));
            if (isEmpty
                    && !(hasWord && flag.equals(Optional.of(index)))
                    && guess.kind() == ColumnKind.TEXT
                    && Stream.of(flag, order).anyMatch(Optional.of(index)::equals)) {
                guess = KindGuess.of(
                        flag.equals(Optional.of(index)) ? ColumnKind.BOOLEAN : ColumnKind.TIMESTAMP,
                        "it is empty in the sample, and its option says what it is");
            }
            String name = Identifiers.propose(
                    own,
                    singular,
                    index + 1,
                    Stream.concat(columns.stream().map(SampleColumn::name), request.mode().ownColumns().stream())
                            .toList());
            columns.add(new SampleColumn(header, name, guess, cells));
        }
    }

    /** A header may hold a comma itself, so it is split only if the whole is none. */
    private Stream<String> keyHeaders() {
        return request.key().stream()
                .flatMap(given ->
                        columns.stream().anyMatch(column -> column.header().equals(given))
                                ? Stream.of(given)
                                : Stream.of(given.split(",", -1)).map(String::strip));
    }

    private Optional<SampleColumn> special(Optional<String> header, String option, Predicate<SampleColumn> suggestsIt) {
        return header.map(given -> column(given, option))
                .or(() -> columns.stream()
                        .filter(column -> isMerge() && suggestsIt.test(column))
                        .filter(column -> keyHeaders()
                                .noneMatch(given -> column(given, "--key").equals(column)))
                        .findFirst());
    }

    private SampleColumn column(String written, String option) {
        List<String> headers = columns.stream().map(SampleColumn::header).toList();
        return columns.stream()
                .filter(column -> column.name().equals(written) && !headers.contains(written))
                .findFirst()
                .orElseGet(() -> columns.get(position(headers, written, option)));
    }

    /** A path in Debezium's events may be given with its wrapper, or as the source table has it. */
    private static Stream<String> spellings(String written) {
        return Stream.of(written, written.replaceFirst("^payload\\.", ""), ChangeColumns.ROW + written);
    }

    private int position(List<String> headers, String written, String option) {
        int position = spellings(written)
                .map(name -> headers.contains(name) || Text.letters(name).isEmpty()
                        ? headers.indexOf(name)
                        : headers.stream().map(Text::letters).toList().indexOf(Text.letters(name)))
                .filter(found -> found >= 0)
                .findFirst()
                .orElse(-1);
        if (position < 0) {
            throw Refusals.of(
                    "%s has no column %s.".formatted(request.sample(), Text.quoted(written)),
                    "Give %s one of its headers: %s."
                            .formatted(
                                    option,
                                    String.join(
                                            ", ",
                                            headers.stream().map(Text::quoted).toList())));
        }
        return position;
    }

    /** Only the headers that the loader would not take for their names by itself. */
    private Map<String, String> mapping() {
        Map<String, String> mapping = new LinkedHashMap<>();
        for (SampleColumn column : columns) {
            boolean hasTwin = columns.stream()
                            .filter(other -> Text.letters(other.header()).equals(Text.letters(column.header())))
                            .count()
                    > 1;
            if (hasTwin || !Text.letters(column.header()).equals(Text.letters(column.name()))) {
                mapping.put(column.header(), column.name());
            }
        }
        return mapping;
    }

    /** Its key comes first, which is how a rehearsal pairs rows. */
    FeedDeclaration declaration(String name, boolean hasPipe) {
        List<String> keyNames = key.columns().stream().map(SampleColumn::name).toList();
        FeedDeclaration feed = new FeedDeclaration(
                name,
                singular,
                Stream.concat(keyNames.stream().map(part -> column(part)), columns.stream())
                        .map(column ->
                                column.declared().personal(personal.others().contains(column.name())))
                        .distinct()
                        .toList(),
                keyNames,
                version.map(SampleColumn::name),
                deleted.map(SampleColumn::name),
                mode,
                personal.person(),
                "0",
                hasPipe,
                false,
                HandWritten.NONE);
        feed.fault().ifPresent(fault -> {
            throw Refusals.of(
                    "that makes no feed: " + fault + ".",
                    "Name another column, or say what it holds with --kind 'Header=kind'.");
        });
        return feed;
    }

    private SampleColumn column(String name) {
        return columns.stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** How the feed's files are to be read. */
    ReadOptions options() {
        return options;
    }

    List<SampleColumn> columns() {
        return columns;
    }

    List<String> reasons() {
        List<String> lines = new ArrayList<>();
        String keyNames =
                String.join(", ", key.columns().stream().map(SampleColumn::name).toList());
        lines.add("Key: %s (%s).".formatted(mode.isAppend() ? "none" : keyNames, key.why()));
        if (mode.isSnapshot()) {
            lines.add("Snapshots: each file is the whole table, so a key that the latest lacks is deleted.");
        } else if (!mode.isAppend()) {
            lines.add(version.map(column -> "Version: %s (%s)."
                            .formatted(column.name(), request.version().isPresent() ? "given" : "by its name"))
                    .orElse("Version: none, so a key's row in the latest file wins."));
        }
        deleted.ifPresent(column -> lines.add("Deletions: rows in which %s is %s (%s)."
                .formatted(
                        column.name(),
                        mode.deletionWord().orElse("true"),
                        request.deleted().isPresent() ? "given" : "by its name")));
        personal.reason().ifPresent(lines::add);
        lines.addAll(notes);
        return lines;
    }
}
