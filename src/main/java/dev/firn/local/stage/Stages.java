package dev.firn.local.stage;

import dev.firn.local.account.Administration;
import dev.firn.local.account.Integrations;
import dev.firn.local.api.Result;
import dev.firn.local.session.Cloning;
import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Listing;
import dev.firn.local.session.ObjectType;
import dev.firn.local.session.OptionRules;
import dev.firn.local.store.Entry;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** Internal and external stages. https://docs.snowflake.com/en/sql-reference/sql/create-stage */
final class Stages implements ObjectType {
    private static final OptionRules RULES = OptionRules.of(ObjectKind.STAGE)
            .texts("URL STORAGE_INTEGRATION")
            .anything(FileFormats.OPTION)
            .rule("CREDENTIALS", value -> only(value, "AWS_KEY_ID|AWS_SECRET_KEY|AWS_TOKEN|AWS_ROLE"))
            .rule("ENCRYPTION", value -> only(value, "TYPE|KMS_KEY_ID"))
            .rule("DIRECTORY", value -> only(value, "ENABLE|AUTO_REFRESH|REFRESH_ON_CREATE"));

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
                .text("url", entry -> entry.options().text("URL").orElse(""))
                .text("type", entry -> entry.options().has("URL") ? "EXTERNAL" : "INTERNAL")
                .text(
                        "storage_integration",
                        entry -> entry.options().text("STORAGE_INTEGRATION").orElse(null));
    }

    @Override
    public Entry define(Context context, Create create, Entry fresh) {
        return reconfigure(context, fresh, fresh);
    }

    @Override
    public Entry reconfigure(Context context, Entry before, Entry after) {
        Options options = after.options();
        StageFolder stage = StageFolder.of(context, after, "");
        if (before.options().has("URL") != stage.isExternal()) {
            throw Errors.refused("A stage cannot be changed from internal to external, or from external to internal.");
        }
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

    /** The files of an internal stage go with it. Those in a bucket were never its own. */
    @Override
    public void dropped(Context context, Entry entry) {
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
                    return FileFormats.named(context, format)
                            .map(named -> format.options()
                                    .with(
                                            FileFormats.NAME,
                                            Options.Value.string(named.name().sql())));
                })
                .map(full -> options.with(FileFormats.OPTION, new Options.Value("", false, List.of(), full.values())))
                .orElse(options);
    }

    private static boolean only(Options.Value value, String names) {
        return !value.nested().isEmpty() && value.nested().keySet().stream().allMatch(name -> name.matches(names));
    }

    @Override
    public boolean goesIntoClone(Context context, Entry entry, Create clone) {
        return entry.options().has("URL") || clone.modifiers().contains("INCLUDE INTERNAL STAGES");
    }

    /** An internal stage brings its files only if it has a directory table. An external one shares its source's bucket. */
    @Override
    public Entry cloned(Context context, Entry source, Entry copy, Cloning cloning) {
        StageFolder from = StageFolder.of(context, source, "");
        StageFolder to = StageFolder.of(context, copy, "");
        if (!from.isExternal() && !cloning.isOfContainer()) {
            throw Errors.refused("An internal stage can be cloned only with its schema or database.");
        }
        try {
            Files.createDirectories(to.root());
            for (FileInStage file :
                    from.isExternal() || !hasDirectory(source) ? List.<FileInStage>of() : from.files()) {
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
                .map(format -> copy.with(copy.options()
                        .with(
                                FileFormats.OPTION,
                                new Options.Value(
                                        "",
                                        false,
                                        List.of(),
                                        copy.options()
                                                .value(FileFormats.OPTION)
                                                .orElseThrow()
                                                .options()
                                                .with(
                                                        FileFormats.NAME,
                                                        Options.Value.string(cloning.nameOf(format)
                                                                .sql()))
                                                .values()))))
                .orElse(copy);
    }

    static boolean hasDirectory(Entry stage) {
        return stage.options()
                .value("DIRECTORY")
                .map(value -> value.options().flag("ENABLE", false))
                .orElse(false);
    }

    @Override
    public Result describe(Context context, Entry entry) {
        return Integrations.properties(entry);
    }
}
