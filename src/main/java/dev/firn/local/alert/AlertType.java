package dev.firn.local.alert;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.session.Access;
import dev.firn.local.session.Cloning;
import dev.firn.local.session.Context;
import dev.firn.local.session.DdlText;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Features;
import dev.firn.local.session.Listing;
import dev.firn.local.session.ObjectType;
import dev.firn.local.session.OptionRules;
import dev.firn.local.session.Parsed;
import dev.firn.local.store.Entry;
import dev.firn.local.task.Timetable;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Query;
import dev.firn.sql.tree.Statement;
import java.util.List;
import java.util.Optional;

/** Creating, altering and resuming alerts. See https://docs.snowflake.com/en/user-guide/alerts */
public final class AlertType implements ObjectType {
    private static final int LONGEST_RUNBOOK = 2048;

    public static void register(Features features) {
        features.add(new AlertType());
        new AlertRunner().register(features);
    }

    @Override
    public ObjectKind kind() {
        return ObjectKind.ALERT;
    }

    @Override
    public OptionRules options() {
        return OptionRules.of(kind())
                .texts("WAREHOUSE SCHEDULE")
                .json("CONFIG")
                .rule("RUNBOOK", value -> value.quoted() && value.text().length() <= LONGEST_RUNBOOK)
                .numbers("SUSPEND_ALERT_AFTER_NUM_FAILURES", 0, Integer.MAX_VALUE);
    }

    @Override
    public Entry define(Context context, Create create, Entry fresh) {
        Entry alert = fresh.with((Definition.Alert) create.definition());
        return reconfigure(
                context, alert, alert.with(alert.find(AlertState.class).orElse(AlertState.NEW)));
    }

    /** Names in the condition and the action are not looked up until it runs. */
    @Override
    public Entry reconfigure(Context context, Entry before, Entry after) {
        Definition.Alert definition = after.get(Definition.Alert.class);
        Statement condition = Parsed.statement(definition.condition());
        if (!(condition instanceof Query || condition instanceof Command.Show || condition instanceof Command.Call)) {
            throw Errors.refused("The condition of an alert must be a SELECT, a SHOW or a CALL.");
        }
        Parsed.statement(definition.action());
        after.options().text("WAREHOUSE").ifPresent(name -> context.requireUsable(name, after.owner()));
        Optional<String> schedule = after.options().text("SCHEDULE");
        if (schedule.isPresent() != before.options().has("SCHEDULE")) {
            throw Errors.refused("An alert cannot gain or lose its SCHEDULE. Create it again.");
        }
        if (schedule.filter(text -> !text.matches("(?i)\\s*([0-9]+\\s*(M|MINUTES?)\\s*|USING\\s.*)"))
                .isPresent()) {
            throw OptionRules.invalid("SCHEDULE", schedule.get());
        }
        schedule.ifPresent(text -> Timetable.next(text, context.now()));
        boolean moved = AlertState.of(after).next() != null
                && !schedule.equals(before.options().text("SCHEDULE"));
        return moved ? started(context, after) : after;
    }

    @Override
    public Entry alter(Context context, Entry alert, Alter.Change change) {
        Definition.Alert old = alert.get(Definition.Alert.class);
        if (change instanceof Alter.ModifyBody modify) {
            return reconfigure(context, alert, alert.with(new Definition.Alert(old.condition(), modify.body())));
        }
        if (change instanceof Alter.ModifyWhen modify && modify.when() != null) {
            return reconfigure(context, alert, alert.with(new Definition.Alert(modify.when(), old.action())));
        }
        return ObjectType.super.alter(context, alert, change);
    }

    @Override
    public Result verb(Context context, Entry alert, Alter.Verb verb) {
        if (verb.words().equals("RESUME")) {
            requireOwnerMayRun(context, alert);
            context.transaction().save(started(context, alert));
        } else if (verb.words().equals("SUSPEND")) {
            context.transaction().save(alert.with(AlertState.of(alert).due(null)));
        } else {
            return ObjectType.super.verb(context, alert, verb);
        }
        return Result.done();
    }

    private static Entry started(Context context, Entry alert) {
        String schedule = alert.options()
                .text("SCHEDULE")
                .orElseThrow(() -> EngineException.unsupported("running an alert on new data, which has no SCHEDULE"));
        return alert.with(new AlertState(
                Timetable.next(schedule, context.now()), AlertState.of(alert).succeeded(), 0));
    }

    static void requireOwnerMayRun(Context context, Entry alert) {
        Access owner = context.accessOf(alert.owner());
        owner.requireOnAccount("EXECUTE ALERT");
        alert.options()
                .text("WAREHOUSE")
                .ifPresentOrElse(
                        name -> context.requireUsable(name, alert.owner()),
                        () -> owner.requireOnAccount("EXECUTE MANAGED ALERT"));
    }

    @Override
    public List<String> privilegesFor(Alter.Change change) {
        return change instanceof Alter.Verb ? List.of("OPERATE") : List.of();
    }

    @Override
    public Entry cloned(Context context, Entry source, Entry copy, Cloning cloning) {
        return copy.with(AlertState.NEW);
    }

    @Override
    public String ddl(Context context, Entry alert, Name name) {
        Definition.Alert definition = alert.get(Definition.Alert.class);
        return DdlText.opening(alert, "alert", name) + DdlText.options(alert.options(), "\n\t")
                + "\n\tif (exists(\n\t\t" + definition.condition().text() + "\n\t))\n\tthen\n\t"
                + definition.action().text();
    }

    @Override
    public Listing<Entry> listing(Context context) {
        return Listing.ofSchemaObjects()
                .text("warehouse", Listing.option("WAREHOUSE", null))
                .text("schedule", Listing.option("SCHEDULE", null))
                .text("state", alert -> AlertState.of(alert).next() == null ? "suspended" : "started")
                .text(
                        "condition",
                        alert -> alert.get(Definition.Alert.class).condition().text())
                .text(
                        "action",
                        alert -> alert.get(Definition.Alert.class).action().text())
                .text("owner_role_type", alert -> "ROLE");
    }
}
