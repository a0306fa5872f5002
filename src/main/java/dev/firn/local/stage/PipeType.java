package dev.firn.local.stage;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.session.Arguments;
import dev.firn.local.session.Cloning;
import dev.firn.local.session.Context;
import dev.firn.local.session.DdlText;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Frame;
import dev.firn.local.session.Listing;
import dev.firn.local.session.ObjectType;
import dev.firn.local.session.OptionRules;
import dev.firn.local.session.Parsed;
import dev.firn.local.store.Entry;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Clouds;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Fragment;
import dev.firn.sql.tree.Options;
import dev.firn.sql.tree.Staging;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.json.JsonMapper;

/** Pipes as objects: their definition, REFRESH and status. https://docs.snowflake.com/en/sql-reference/sql/create-pipe */
final class PipeType implements ObjectType {
    private static final Duration REFRESH_REACH = Duration.ofDays(7);
    private static final List<String> NOT_IN_A_PIPE =
            List.of("FILES", "FORCE", "PURGE", "SIZE_LIMIT", "RETURN_FAILED_ONLY", "VALIDATION_MODE");
    private static final OptionRules RULES = OptionRules.of(ObjectKind.PIPE)
            .flags("AUTO_INGEST PIPE_EXECUTION_PAUSED")
            .texts("AWS_SNS_TOPIC ERROR_INTEGRATION INTEGRATION")
            .refusing(
                    options -> !options.text("INTEGRATION").equals(options.word("INTEGRATION")),
                    "The INTEGRATION of a pipe must be written in upper case.")
            .refusing(
                    options -> options.has("INTEGRATION") && options.has("AWS_SNS_TOPIC"),
                    "A pipe takes AWS_SNS_TOPIC or INTEGRATION, not both.");
    private static final OptionRules REFRESH = new OptionRules("ALTER PIPE ... REFRESH").texts("PREFIX MODIFIED_AFTER");

    private final ScratchFolder scratch;

    PipeType(ScratchFolder scratch) {
        this.scratch = scratch;
    }

    @Override
    public ObjectKind kind() {
        return ObjectKind.PIPE;
    }

    @Override
    public OptionRules options() {
        return RULES;
    }

    @Override
    public Listing<Entry> listing(Context context) {
        return Listing.ofSchemaObjects()
                .text(
                        "definition",
                        entry -> entry.get(Pipe.PipeSource.class).copy().text())
                .text("notification_channel", entry -> entry.options().flag("AUTO_INGEST", false) ? "local" : null);
    }

    @Override
    public Entry define(Context context, Create create, Entry fresh) {
        Fragment text = ((Definition.Pipe) create.definition()).copy();
        if (!(Parsed.statement(text) instanceof Staging.Load copy)) {
            throw Errors.refused("The definition of a pipe must be a COPY INTO a table.");
        }
        LoadPlan plan = context.within(Frame.insideOf(fresh), () -> LoadPlan.of(context, copy, Pipe.ON_ERROR));
        if (plan.onError().aborts() || NOT_IN_A_PIPE.stream().anyMatch(copy.options()::has)) {
            throw Errors.refused("The COPY of a pipe takes none of " + String.join(", ", NOT_IN_A_PIPE)
                    + " and ON_ERROR = ABORT_STATEMENT.");
        }
        if (copy.from().owner() == Staging.Owner.USER) {
            throw Errors.refused("A pipe cannot load from a user's stage.");
        }
        if (fresh.options().flag("AUTO_INGEST", false) && !plan.stage().isExternal()) {
            throw EngineException.unsupported("AUTO_INGEST from an internal stage");
        }
        context.within(Frame.insideOf(fresh), () -> new Loader(context, plan, scratch));
        Entry stage = plan.stage().entry();
        if (fresh.options().flag("AUTO_INGEST", false)
                && Clouds.of(stage.options()).matches("GCS|AZURE")
                && !fresh.options().has("INTEGRATION")) {
            throw Errors.refused("AUTO_INGEST from Google Cloud Storage or Azure needs an INTEGRATION.");
        }
        return fresh.with(new Pipe.PipeSource(
                text, stage.id(), stage.options().text("URL").orElse(""), null));
    }

    @Override
    public Entry redefine(Context context, Create create, Entry before, Entry after) {
        if (!((Definition.Pipe) create.definition())
                .copy()
                .text()
                .equals(before.get(Pipe.PipeSource.class).copy().text())) {
            throw Errors.refused("The COPY of a pipe cannot be altered. Create the pipe again.");
        }
        return reconfigure(context, before, after);
    }

    @Override
    public Entry reconfigure(Context context, Entry before, Entry after) {
        if (before.options().flag("AUTO_INGEST", false) != after.options().flag("AUTO_INGEST", false)) {
            throw Errors.refused("AUTO_INGEST cannot be altered. Create the pipe again.");
        }
        for (String fixed : List.of("AWS_SNS_TOPIC", "INTEGRATION")) {
            if (!before.options().text(fixed).equals(after.options().text(fixed))) {
                throw Errors.refused(fixed + " cannot be altered. Create the pipe again.");
            }
        }
        if (before.has(Pipe.CLONED) && !after.options().flag("PIPE_EXECUTION_PAUSED", false)) {
            Entry resumed = after.withModifier(Pipe.CLONED, false);
            created(context, resumed);
            return resumed;
        }
        return after;
    }

    @Override
    public boolean loads(Context context, Entry pipe, Entry table) {
        return new Pipe(context, pipe).target().equals(table.name());
    }

    @Override
    public List<String> privilegesFor(Alter.Change change) {
        boolean pauses = change instanceof Alter.SetOptions set
                && set.options().values().keySet().equals(Set.of("PIPE_EXECUTION_PAUSED"));
        return pauses || change instanceof Alter.Verb ? List.of("OPERATE") : List.of();
    }

    @Override
    public Entry handOver(Context context, Entry pipe, boolean alone) {
        if (!pipe.options().flag("PIPE_EXECUTION_PAUSED", false)) {
            throw Errors.refused("The pipe " + pipe.name() + " must be paused before it is given to another role.");
        }
        return pipe;
    }

    /** No notification comes for a file that was there before the pipe. */
    @Override
    public void created(Context context, Entry entry) {
        Pipe pipe = new Pipe(context, entry);
        pipe.announced().forEach(pipe::notice);
    }

    @Override
    public Result verb(Context context, Entry entry, Alter.Verb verb) {
        if (!verb.words().equals("REFRESH")) {
            return ObjectType.super.verb(context, entry, verb);
        }
        REFRESH.check(verb.options());
        Pipe pipe = new Pipe(context.actingFor(entry), entry);
        if (!pipe.state().equals("RUNNING")) {
            throw EngineException.unsupported("REFRESH of a pipe that is " + pipe.state());
        }
        Instant after = modifiedAfter(context, verb.options());
        List<FileInStage> files = pipe.files().stream()
                .filter(file -> pipe.relativeName(file)
                        .startsWith(verb.options().text("PREFIX").orElse("")))
                .filter(file -> file.modified(context).isAfter(after) && !pipe.hasTaken(file) && !pipe.wasCopied(file))
                .toList();
        files.forEach(file -> pipe.ingest(file, scratch));
        return new Listing<FileInStage>()
                .text("File", pipe::relativeName)
                .text("Status", file -> "SENT")
                .of(files.stream());
    }

    /** Loads what has arrived for every running pipe, unless the pipe would have to wait for the caller's own writes. */
    void ingest(Context context) {
        if (context.transaction().isWriting()) {
            return;
        }
        for (Entry entry : context.catalog().all(ObjectKind.PIPE).toList()) {
            Pipe pipe = new Pipe(context.actingFor(entry), entry);
            List<FileInStage> files = pipe.announced();
            if (!files.isEmpty() && pipe.state().equals("RUNNING")) {
                files.forEach(file -> pipe.ingest(file, scratch));
            }
        }
    }

    /** https://docs.snowflake.com/en/sql-reference/functions/system_pipe_status */
    static String status(Context context, Arguments arguments) {
        Pipe pipe = new Pipe(
                context,
                context.access()
                        .require(
                                context.require(
                                        ObjectKind.PIPE, arguments.only("1").name("1")),
                                "MONITOR"));
        Map<String, Object> status = new LinkedHashMap<>();
        status.put("executionState", pipe.state());
        status.put("pendingFileCount", pipe.announced().size());
        for (Pipe.TakenName taken : pipe.taken()) {
            status.put("lastIngestedTimestamp", taken.at().toString());
            status.put("lastIngestedFilePath", taken.name());
        }
        if (pipe.state().startsWith("STALLED")) {
            status.put("error", pipe.compilationError());
        }
        return JsonMapper.shared().writeValueAsString(status);
    }

    private static Instant modifiedAfter(Context context, Options options) {
        Instant earliest = context.now().minus(REFRESH_REACH);
        try {
            Instant given = options.text("MODIFIED_AFTER")
                    .map(text -> OffsetDateTime.parse(text).toInstant())
                    .orElse(earliest);
            return given.isAfter(earliest) ? given : earliest;
        } catch (DateTimeParseException invalid) {
            throw OptionRules.invalid("MODIFIED_AFTER", invalid.getParsedString());
        }
    }

    @Override
    public boolean goesIntoClone(Context context, Entry pipe, Create clone) {
        return !pipe.get(Pipe.PipeSource.class).url().isEmpty();
    }

    /** A COPY that gives its table's schema goes on loading the source's table. https://docs.snowflake.com/en/user-guide/object-clone */
    @Override
    public Entry cloned(Context context, Entry source, Entry copy, Cloning cloning) {
        Pipe.PipeSource old = source.get(Pipe.PipeSource.class);
        Name table = ((Staging.Load) Parsed.statement(old.copy())).table();
        Name target = old.target() != null || table.size() == 1
                ? old.target()
                : context.within(Frame.insideOf(source), () -> context.qualify(ObjectKind.TABLE, table));
        return copy.with(new Pipe.PipeSource(old.copy(), cloning.idOf(old.stage()), old.url(), target))
                .with(copy.options().with("PIPE_EXECUTION_PAUSED", Options.Value.word("TRUE")))
                .withModifier(Pipe.CLONED, copy.options().flag("AUTO_INGEST", false));
    }

    @Override
    public String ddl(Context context, Entry pipe, Name name) {
        return DdlText.opening(pipe, "pipe", name) + " auto_ingest="
                + pipe.options().flag("AUTO_INGEST", false)
                + DdlText.options(pipe.options().without(List.of("AUTO_INGEST", "PIPE_EXECUTION_PAUSED")), " ") + " as "
                + pipe.get(Pipe.PipeSource.class).copy().text();
    }
}
