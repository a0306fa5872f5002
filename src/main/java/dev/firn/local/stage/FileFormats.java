package dev.firn.local.stage;

import dev.firn.local.account.Integrations;
import dev.firn.local.api.Result;
import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Listing;
import dev.firn.local.session.ObjectType;
import dev.firn.local.session.OptionRules;
import dev.firn.local.store.Entry;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Options;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Named file formats, and the FILE_FORMAT option that refers to one or spells one out. */
final class FileFormats implements ObjectType {
    static final String OPTION = "FILE_FORMAT";
    static final String NAME = "FORMAT_NAME";

    /** The statement's format if it has one, which replaces the stage's as a whole. */
    static StagedFormat inForce(Context context, Options statement, StageFolder stage) {
        return statement
                .value(OPTION)
                .or(() -> stage.entry()
                        .options()
                        .value(stage.entry().kind() == ObjectKind.TABLE ? "STAGE_" + OPTION : OPTION))
                .map(value -> resolve(context, value))
                .orElseGet(() -> StagedFormat.of(Options.NONE))
                .modelled();
    }

    static StagedFormat resolve(Context context, Options.Value value) {
        if (!value.items().isEmpty()) {
            throw OptionRules.invalid(OPTION, value.items().get(0).text());
        }
        Options named = named(context, value).map(Entry::options).orElse(Options.NONE);
        return StagedFormat.of(named.with(value.options().without(List.of(NAME))));
    }

    static Optional<Entry> named(Context context, Options.Value value) {
        return nameIn(value)
                .map(name -> context.access().require(context.require(ObjectKind.FILE_FORMAT, name), "USAGE"));
    }

    static Optional<Name> nameIn(Options.Value value) {
        return (value.text().isEmpty() ? value.options().text(NAME) : Optional.of(value.text())).map(Name::parse);
    }

    @Override
    public ObjectKind kind() {
        return ObjectKind.FILE_FORMAT;
    }

    @Override
    public OptionRules options() {
        return StagedFormat.RULES;
    }

    @Override
    public Listing<Entry> listing(Context context) {
        return Listing.ofSchemaObjects().text("type", entry -> new StagedFormat(entry.options()).type());
    }

    @Override
    public Entry reconfigure(Context context, Entry before, Entry after) {
        if (!StagedFormat.of(after.options()).type().equals(new StagedFormat(before.options()).type())) {
            throw Errors.refused("The TYPE of a file format cannot be changed. Create it again.");
        }
        return after;
    }

    @Override
    public String ddl(Context context, Entry entry, Name name) {
        return new TreeMap<>(entry.options().values())
                .entrySet().stream()
                        .map(option -> "\t" + option.getKey() + " = "
                                + option.getValue().sql() + "\n")
                        .collect(Collectors.joining("", "CREATE OR REPLACE FILE FORMAT " + name.sql() + "\n", ""));
    }

    @Override
    public Result describe(Context context, Entry entry) {
        return Integrations.properties(entry);
    }
}
