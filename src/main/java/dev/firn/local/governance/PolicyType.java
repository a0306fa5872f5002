package dev.firn.local.governance;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.query.Policies;
import dev.firn.local.query.Translator;
import dev.firn.local.query.Typed;
import dev.firn.local.session.Attachments;
import dev.firn.local.session.Context;
import dev.firn.local.session.DdlText;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Listing;
import dev.firn.local.session.ObjectType;
import dev.firn.local.session.OptionRules;
import dev.firn.local.store.Entry;
import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Quoting;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Masking and row access policies. See https://docs.snowflake.com/en/sql-reference/sql/create-masking-policy */
record PolicyType(ObjectKind kind) implements ObjectType {
    @Override
    public OptionRules options() {
        return OptionRules.of(kind);
    }

    @Override
    public Entry define(Context context, Create create, Entry fresh) {
        Definition.Policy policy = (Definition.Policy) create.definition();
        if (policy.parameters().isEmpty()
                || !policy.returns()
                        .is(
                                kind == ObjectKind.MASKING_POLICY
                                        ? policy.parameters().get(0).type().kind()
                                        : DataType.Kind.BOOLEAN)) {
            throw Errors.refused(
                    "A masking policy returns the type of its first argument, and a row access policy returns BOOLEAN.");
        }
        return checked(context, fresh.with(policy));
    }

    @Override
    public Entry redefine(Context context, Create create, Entry before, Entry after) {
        Entry policy = define(context, create, after);
        if (!signature(policy).equals(signature(before))) {
            throw Errors.refused("The signature of a policy cannot be changed.");
        }
        return policy;
    }

    private static Entry checked(Context context, Entry policy) {
        Policies.body(
                new Translator(context).checkingOnly(),
                policy,
                policy.get(Definition.Policy.class).parameters().stream()
                        .map(parameter -> new Typed("NULL", parameter.type()))
                        .toList());
        return policy;
    }

    @Override
    public Entry alter(Context context, Entry entry, Alter.Change change) {
        Definition.Policy policy = entry.get(Definition.Policy.class);
        return change instanceof Alter.ModifyBody modify
                ? checked(
                        context,
                        entry.with(new Definition.Policy(policy.parameters(), policy.returns(), modify.body())))
                : ObjectType.super.alter(context, entry, change);
    }

    @Override
    public void checkDrop(Context context, Entry policy) {
        if (context.catalog()
                .all()
                .flatMap(entry -> Attachments.on(entry).stream())
                .anyMatch(link -> link.id() == policy.id())) {
            throw EngineException.compilation(
                    3531,
                    "23001",
                    "Policy " + policy.name().last()
                            + " cannot be dropped/replaced as it is associated with one or more entities.");
        }
    }

    private static String signature(Entry policy) {
        return policy.get(Definition.Policy.class).parameters().stream()
                .map(parameter -> Quoting.identifier(parameter.name()) + " "
                        + parameter.type().toString().replaceFirst("\\(.*", ""))
                .collect(Collectors.joining(", ", "(", ")"));
    }

    @Override
    public String ddl(Context context, Entry entry, Name name) {
        Definition.Policy policy = entry.get(Definition.Policy.class);
        return DdlText.opening(entry, kind.words().toLowerCase(Locale.ROOT), name) + " as " + signature(entry)
                + "\nreturns " + policy.returns().described() + " ->\n"
                + policy.body().text() + DdlText.comment(entry);
    }

    @Override
    public Listing<Entry> listing(Context context) {
        return Listing.ofSchemaObjects().text("kind", Entry::kind);
    }

    @Override
    public Result describe(Context context, Entry entry) {
        return new Listing<Definition.Policy>()
                .text("name", policy -> entry.name().last())
                .text("signature", policy -> signature(entry))
                .text("return_type", Definition.Policy::returns)
                .text("body", policy -> policy.body().text())
                .of(Stream.of(entry.get(Definition.Policy.class)));
    }
}
