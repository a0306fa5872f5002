package dev.firn.local.stage;

import dev.firn.local.account.Administration;
import dev.firn.local.api.Result;
import dev.firn.local.query.Constants;
import dev.firn.local.session.Cloning;
import dev.firn.local.session.Context;
import dev.firn.local.session.DuckQuery;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Listing;
import dev.firn.local.session.ObjectType;
import dev.firn.local.session.OptionRules;
import dev.firn.local.store.Entry;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Clouds;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Options;
import dev.firn.sql.tree.Relation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Internal and external stages. https://docs.snowflake.com/en/sql-reference/sql/create-stage */
final class Stages implements ObjectType {
    private static final OptionRules RULES = OptionRules.of(ObjectKind.STAGE)
            .texts("URL STORAGE_INTEGRATION")
            .anything(FileFormats.OPTION)
            .rule("CREDENTIALS", value -> only(value, "AWS_KEY_ID|AWS_SECRET_KEY|AWS_TOKEN|AWS_ROLE|AZURE_SAS_TOKEN"))
            .rule("ENCRYPTION", value -> only(value, "TYPE|KMS_KEY_ID"))
            .rule("DIRECTORY", value -> only(value, "ENABLE|AUTO_REFRESH|REFRESH_ON_CREATE|NOTIFICATION_INTEGRATION"))
            .refusing(
                    options -> within(options, FileFormats.OPTION).has(FileFormats.NAME)
                            && within(options, FileFormats.OPTION).has("TYPE"),
                    "The FILE_FORMAT of a stage takes FORMAT_NAME or TYPE, not both.");

    /** The types of ENCRYPTION, by cloud. */
    private static final Map<String, String> ENCRYPTIONS = Map.of(
            "",
            "SNOWFLAKE_(FULL|SSE)",
            "S3",
            "AWS_(CSE|SSE_S3|SSE_KMS)|NONE",
            "GCS",
            "GCS_SSE_KMS|NONE",
            "AZURE",
            "AZURE_CSE|NONE");

    private final ScratchFolder scratch;

    Stages(ScratchFolder scratch) {
        this.scratch = scratch;
    }

    @Override
    public ObjectKind kind() {
        return ObjectKind.STAGE;
    }

    @Override
    public OptionRules options() {
        return RULES;
    }

    @Override
    public Listing<Entry> listing(Context context) {
        return Listing.ofSchemaObjects()
                .text("url", Listing.option("URL", ""))
                .text("type", Stages::type)
                .text("directory_enabled", entry -> DirectoryTable.has(entry, "ENABLE", false) ? "Y" : "N")
                .text("storage_integration", Listing.option("STORAGE_INTEGRATION", null));
    }

    private static String type(Entry stage) {
        if (stage.options().has("URL")) {
            return "EXTERNAL";
        }
        return within(stage.options(), "ENCRYPTION").word("TYPE").equals(Optional.of("SNOWFLAKE_SSE"))
                ? "INTERNAL NO CSE"
                : "INTERNAL";
    }

    @Override
    public Entry define(Context context, Create create, Entry fresh) {
        if (create.mode() == Create.Mode.OR_ALTER
                && within(create.options(), "DIRECTORY").has("REFRESH_ON_CREATE")) {
            throw Errors.refused("CREATE OR ALTER STAGE does not take REFRESH_ON_CREATE.");
        }
        Entry stage = reconfigure(context, fresh, fresh);
        return DirectoryTable.has(stage, "REFRESH_ON_CREATE", true)
                        && stage.find(DirectoryTable.class).isEmpty()
                ? stage.with(DirectoryTable.now(context, stage))
                : stage;
    }

    @Override
    public Entry redefine(Context context, Create create, Entry before, Entry after) {
        Entry stage = ObjectType.super.redefine(context, create, before, after);
        if (!Clouds.of(before.options()).equals(Clouds.of(after.options()))) {
            throw Errors.refused("CREATE OR ALTER cannot move a stage to another cloud.");
        }
        return stage;
    }

    @Override
    public Entry reconfigure(Context context, Entry before, Entry after) {
        Options options = after.options();
        StageFolder stage = StageFolder.of(context, after, "");
        if (before.options().has("URL") != stage.isExternal()) {
            throw Errors.refused("A stage cannot be changed from internal to external, or from external to internal.");
        }
        checkEncryption(before.options(), options);
        boolean integrated = options.has("STORAGE_INTEGRATION");
        if (stage.isExternal() ? integrated && options.has("CREDENTIALS") : integrated || options.has("CREDENTIALS")) {
            throw Errors.refused("STORAGE_INTEGRATION or CREDENTIALS, not both, go with the URL of an external stage.");
        }
        if (integrated) {
            Name integration = Name.parse(options.text("STORAGE_INTEGRATION").orElseThrow());
            context.access()
                    .require(Administration.require(context, ObjectKind.STORAGE_INTEGRATION, integration), "USAGE");
        }
        try {
            Files.createDirectories(stage.path(stage.folder()));
        } catch (IOException problem) {
            throw stage.failure(problem);
        }
        // A folder needs no credentials, so they are not written to the state folder.
        return after.with(withFullFormatName(context, options).without(List.of("CREDENTIALS")));
    }

    @Override
    public Result verb(Context context, Entry stage, Alter.Verb verb) {
        return verb.words().equals("REFRESH")
                ? DirectoryTable.refresh(context, stage, verb.options())
                : ObjectType.super.verb(context, stage, verb);
    }

    @Override
    public List<String> privilegesFor(Alter.Change change) {
        return change instanceof Alter.Verb ? List.of("WRITE", "USAGE") : List.of();
    }

    @Override
    public DuckQuery read(Context context, Entry stage) {
        return Constants.rows(DirectoryTable.rows(context, context.access().require(stage, "READ", "USAGE")));
    }

    @Override
    public DuckQuery readFiles(Context context, Relation.Staged files) {
        return StageQuery.rows(context, files, scratch);
    }

    /** The files of an internal stage, or of a table's own, go with it. Those in a bucket were never its own. */
    static void deleteFiles(Context context, Entry entry) {
        StageFolder stage = StageFolder.of(context, entry, "");
        if (!stage.isExternal()) {
            context.transaction().atEnd(() -> {
                if (context.catalog().byId(entry.id()).isEmpty()) {
                    ScratchFolder.delete(stage.root());
                }
            });
        }
    }

    private static Options withFullFormatName(Context context, Options options) {
        return options.value(FileFormats.OPTION)
                .flatMap(format -> {
                    FileFormats.resolve(context, format);
                    return FileFormats.named(context, format);
                })
                .map(named -> namingFormat(options, named.name()))
                .orElse(options);
    }

    private static Options namingFormat(Options options, Name format) {
        Options named = within(options, FileFormats.OPTION).with(FileFormats.NAME, Options.Value.string(format.sql()));
        return options.with(FileFormats.OPTION, new Options.Value("", false, List.of(), named.values()));
    }

    private static void checkEncryption(Options before, Options after) {
        Optional<String> type = within(after, "ENCRYPTION").word("TYPE");
        if (type.isPresent() && !type.get().matches(ENCRYPTIONS.getOrDefault(Clouds.of(after), ".*"))) {
            throw OptionRules.invalid("ENCRYPTION", type.get());
        }
        if (!after.has("URL")
                && !type.orElse("SNOWFLAKE_FULL")
                        .equals(within(before, "ENCRYPTION").word("TYPE").orElse("SNOWFLAKE_FULL"))) {
            throw Errors.refused("The ENCRYPTION of an internal stage cannot be changed.");
        }
    }

    private static Options within(Options options, String name) {
        return options.value(name).map(Options.Value::options).orElse(Options.NONE);
    }

    private static boolean only(Options.Value value, String names) {
        return !value.nested().isEmpty() && value.nested().keySet().stream().allMatch(name -> name.matches(names));
    }

    @Override
    public boolean goesIntoClone(Context context, Entry entry, Create clone) {
        return entry.options().has("URL") || clone.modifiers().contains("INCLUDE INTERNAL STAGES");
    }

    /** An internal stage brings only the files that its directory table knows. An external one shares its source's bucket. */
    @Override
    public Entry cloned(Context context, Entry source, Entry copy, Cloning cloning) {
        StageFolder from = StageFolder.of(context, source, "");
        StageFolder to = StageFolder.of(context, copy, "");
        if (!from.isExternal() && !cloning.isOfContainer()) {
            throw Errors.refused("An internal stage can be cloned only with its schema or database.");
        }
        try {
            Files.createDirectories(to.root());
            for (FileInStage file : from.isExternal() || !DirectoryTable.has(source, "ENABLE", false)
                    ? List.<FileInStage>of()
                    : DirectoryTable.of(context, source).stream()
                            .flatMap(known ->
                                    from
                                            .file(known.path())
                                            .filter(found -> found.md5().equals(known.md5()))
                                            .stream())
                            .toList()) {
                Files.createDirectories(to.path(file.name()).getParent());
                Files.copy(
                        file.path(),
                        to.path(file.name()),
                        StandardCopyOption.COPY_ATTRIBUTES,
                        StandardCopyOption.REPLACE_EXISTING);
            }
        } catch (IOException problem) {
            throw to.failure(problem);
        }
        return copy.options()
                .value(FileFormats.OPTION)
                .flatMap(FileFormats::nameIn)
                .flatMap(name -> context.stored(ObjectKind.FILE_FORMAT, name))
                .map(format -> copy.with(namingFormat(copy.options(), cloning.nameOf(format))))
                .orElse(copy);
    }

    @Override
    public Result describe(Context context, Entry entry) {
        return StageDescription.of(entry);
    }
}
