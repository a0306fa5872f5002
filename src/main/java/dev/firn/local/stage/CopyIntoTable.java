package dev.firn.local.stage;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.query.Translator;
import dev.firn.local.session.Context;
import dev.firn.local.session.Listing;
import dev.firn.local.stage.LoadedFile.Tally;
import dev.firn.sql.tree.Options;
import dev.firn.sql.tree.Staging;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One COPY INTO a table: chooses the files, passes over those loaded before, and reports on each. */
final class CopyIntoTable {
    // https://docs.snowflake.com/en/user-guide/data-load-considerations-load#load-metadata
    private static final Duration REMEMBERED = Duration.ofDays(64);

    private static final Listing<Outcome> REPORT = new Listing<Outcome>()
            .text("file", Outcome::url)
            .text("status", Outcome::status)
            .number("rows_parsed", outcome -> outcome.tally().parsed())
            .number("rows_loaded", outcome -> outcome.tally().loaded())
            .number("error_limit", outcome -> outcome.tally().errorLimit())
            .number("errors_seen", outcome -> outcome.tally().errors())
            .text("first_error", outcome -> outcome.tally().ofFault(Fault::message))
            .number("first_error_line", outcome -> outcome.tally().ofFault(Fault::line))
            .number("first_error_character", outcome -> outcome.tally().ofFault(Fault::character))
            .text("first_error_column_name", outcome -> outcome.tally().ofFault(Fault::column));

    private final Context context;
    private final LoadPlan plan;
    private final Options options;
    private final Loader loader;
    private final LoadHistory history;
    private final Instant horizon;
    private final Map<String, LoadedFile> loaded = new HashMap<>();
    private final List<Outcome> outcomes = new ArrayList<>();
    private final List<String> read = new ArrayList<>();
    private long bytes;

    private record Outcome(String url, String status, Tally tally) {}

    private CopyIntoTable(Context context, Staging.Load statement, ScratchFolder scratch) {
        this.context = context;
        this.plan = LoadPlan.of(context, statement, "ABORT_STATEMENT");
        this.options = statement.options();
        this.loader = new Loader(context, plan, scratch);
        this.history = new LoadHistory(context, plan.table());
        this.horizon = context.now().minus(REMEMBERED);
    }

    static Result run(Context context, Staging.Load statement, ScratchFolder scratch) {
        return context.changeRows(() -> new CopyIntoTable(context, statement, scratch).run());
    }

    private Result run() {
        if (options.has("VALIDATION_MODE")) {
            return validate(options.word("VALIDATION_MODE").orElseThrow());
        }
        context.queries().note(new LoadErrors.Job(plan, read));
        if (options.has("FILES")) {
            Predicate<String> pattern = StageFolder.pattern(options);
            options.value("FILES").orElseThrow().items().stream()
                    .map(item -> plan.stage().nameOf(item.text()))
                    .filter(pattern)
                    .distinct()
                    .forEach(this::loadListed);
        } else {
            recall(null);
            FileCommands.matching(plan.stage(), options).stream()
                    .filter(this::isNew)
                    .forEach(this::load);
        }
        if (outcomes.isEmpty()) {
            return Result.status(Result.Kind.COPY, "Copy executed with 0 files processed.");
        }
        boolean failedOnly = options.flag("RETURN_FAILED_ONLY", false);
        return REPORT.of(
                Result.Kind.COPY,
                outcomes.stream()
                        .filter(outcome -> !failedOnly || outcome.tally().errors() > 0));
    }

    /** Loads nothing, and leaves no trace in the history. */
    private Result validate(String mode) {
        recall(null);
        List<FileInStage> files = options
                .value("FILES")
                .map(names -> names.items().stream()
                        .map(item -> plan.stage()
                                .file(plan.stage().nameOf(item.text()))
                                .orElseThrow(() -> new EngineException(
                                        100_112,
                                        "22000",
                                        "Remote file '" + item.text() + "' was not found. Check the name with LIST.")))
                        .toList())
                .orElseGet(() -> FileCommands.matching(plan.stage(), options))
                .stream()
                .filter(file -> isNew(file)
                        || (mode.equals("RETURN_ALL_ERRORS")
                                && Optional.ofNullable(loaded.get(file.name()))
                                        .filter(load -> load.tally().errors() > 0)
                                        .isPresent()))
                .toList();
        if (mode.endsWith("_ROWS")) {
            return firstRows(files, Long.parseLong(mode.replaceAll("\\D", "")));
        }
        return LoadErrors.of(loader, plan, files);
    }

    private Result firstRows(List<FileInStage> files, long wanted) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (FileInStage file : files) {
            long more = wanted - rows.size();
            if (more > 0) {
                Loader.Trial trial = loader.validate(file, more);
                trial.faults().stream()
                        .filter(fault -> fault.record() <= more)
                        .findFirst()
                        .ifPresent(fault -> {
                            throw fault.failure(file, "");
                        });
                rows.addAll(new Translator(context).fetch(trial.rows()).rows());
            }
        }
        return new Result(
                Result.Kind.SHOW,
                plan.columns().stream()
                        .map(column -> new Result.Column(column.name(), column.type()))
                        .toList(),
                rows);
    }

    private void loadListed(String name) {
        Optional<FileInStage> file = plan.stage().file(name);
        String url = plan.stage().address() + name;
        recall(name);
        if (file.isEmpty()) {
            String message = "Remote file '" + url + "' was not found. Check the name with LIST.";
            if (plan.onError().aborts()) {
                throw new EngineException(100_112, "22000", message);
            }
            outcomes.add(new Outcome(url, "LOAD_FAILED", Tally.failed(100_112, message)));
        } else if (isNew(file.get())) {
            load(file.get());
        } else {
            outcomes.add(new Outcome(url, "LOAD_SKIPPED", Tally.failed(0, "File was loaded before.")));
        }
    }

    /** What a pipe loaded does not count, and a file that failed is tried again. */
    private void recall(@Nullable String name) {
        history.loads(name).stream()
                .filter(load -> load.pipe() == null && !load.tally().isFailure())
                .filter(load -> load.location().equals(plan.stage().location()))
                .forEach(load -> loaded.put(load.name(), load));
    }

    private boolean isNew(FileInStage file) {
        if (options.flag("FORCE", false)) {
            return true;
        }
        LoadedFile before = loaded.get(file.name());
        boolean remembered = before != null && before.at().isAfter(horizon);
        if (!remembered && file.modified(context).isBefore(horizon) && wasFirstLoadedLongAgo()) {
            return options.flag("LOAD_UNCERTAIN_FILES", false);
        }
        return before == null
                || before.size() != file.size()
                || (!before.written().equals(file.written())
                        && !before.contentKey().equals(file.contentKey()));
    }

    private boolean wasFirstLoadedLongAgo() {
        return plan.table().created().isBefore(horizon)
                && history.loads(null).stream().anyMatch(load -> load.at().isBefore(horizon));
    }

    private void load(FileInStage file) {
        if (bytes > options.number("SIZE_LIMIT", Long.MAX_VALUE)) {
            return;
        }
        bytes += file.size();
        read.add(file.name());
        String contentKey = file.contentKey();
        Tally tally = loader.load(file, contentKey);
        history.add(plan.stage(), file, contentKey, null, tally);
        outcomes.add(new Outcome(file.url(), tally.status(), tally));
        if (options.flag("PURGE", false) && !tally.isFailure()) {
            purgeOnceCommitted(file);
        }
    }

    private void purgeOnceCommitted(FileInStage file) {
        Instant start = horizon.plus(REMEMBERED);
        context.transaction().atEnd(() -> {
            if (history.loads(file.name()).stream()
                    .anyMatch(load -> load.at().isAfter(start) && !load.tally().isFailure())) {
                ScratchFolder.delete(file.path());
            }
        });
    }
}
