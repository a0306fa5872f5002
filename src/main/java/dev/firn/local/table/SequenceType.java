package dev.firn.local.table;

import dev.firn.local.session.Cloning;
import dev.firn.local.session.Context;
import dev.firn.local.session.DdlText;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Listing;
import dev.firn.local.session.ObjectType;
import dev.firn.local.session.OptionRules;
import dev.firn.local.store.Entry;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Create;

/** Sequences, which here leave no gaps. See https://docs.snowflake.com/en/user-guide/querying-sequences */
final class SequenceType implements ObjectType {
    @Override
    public ObjectKind kind() {
        return ObjectKind.SEQUENCE;
    }

    @Override
    public OptionRules options() {
        return OptionRules.of(kind())
                .numbers("START INCREMENT", -Long.MAX_VALUE, Long.MAX_VALUE)
                .flags("ORDERED")
                .unsetting("COMMENT");
    }

    private static String counter(Entry sequence) {
        return "s" + sequence.id();
    }

    @Override
    public Entry define(Context context, Create create, Entry fresh) {
        Counters.create(context, counter(fresh), fresh.options().number("START", 1), step(fresh));
        return fresh;
    }

    @Override
    public Entry redefine(Context context, Create create, Entry before, Entry after) {
        return reconfigure(context, before, after);
    }

    @Override
    public Entry reconfigure(Context context, Entry before, Entry after) {
        if (before.options().number("START", 1) != after.options().number("START", 1)
                || (isOrdered(after) && !isOrdered(before))) {
            throw Errors.refused("A sequence's start cannot be changed, nor NOORDER to ORDER.");
        }
        if (step(before) != step(after)) {
            Counters.create(context, counter(after), next(context, before), step(after));
        }
        return after;
    }

    private static long step(Entry sequence) {
        return sequence.options().number("INCREMENT", 1);
    }

    private static boolean isOrdered(Entry sequence) {
        return sequence.options().flag("ORDERED", false);
    }

    private static long next(Context context, Entry sequence) {
        return Counters.state(context, counter(sequence)).get(0);
    }

    @Override
    public Entry cloned(Context context, Entry source, Entry copy, Cloning cloning) {
        Counters.copy(context, counter(source), counter(copy));
        return copy;
    }

    @Override
    public void dropped(Context context, Entry sequence) {
        context.transaction().execute("drop sequence " + counter(sequence));
    }

    @Override
    public String ddl(Context context, Entry sequence, Name name) {
        return DdlText.opening(sequence, "sequence", name) + " start with "
                + sequence.options().number("START", 1) + " increment by " + step(sequence)
                + (isOrdered(sequence) ? " order" : " noorder") + DdlText.comment(sequence);
    }

    @Override
    public Listing<Entry> listing(Context context) {
        return Listing.ofSchemaObjects()
                .number("next_value", sequence -> next(context, sequence))
                .number("interval", SequenceType::step)
                .text("ordered", sequence -> isOrdered(sequence) ? "Y" : "N");
    }
}
