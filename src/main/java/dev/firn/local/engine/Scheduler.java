package dev.firn.local.engine;

import dev.firn.local.api.EngineException;
import dev.firn.local.session.Arguments;
import dev.firn.local.session.Context;
import dev.firn.local.session.Features;
import dev.firn.local.session.Removal;
import dev.firn.local.session.Schedule;
import dev.firn.sql.DataType;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Fires what has fallen due, in order of time, whether the clock moved by itself or by SYSTEM$ADVANCE_CLOCK. */
final class Scheduler {
    private static final long MAX_DAYS = 400;

    private Scheduler() {}

    static void register(Features features) {
        features.addSystemFunction("SYSTEM$ADVANCE_CLOCK", DataType.TEXT, Scheduler::advance);
    }

    private static String advance(Context context, Arguments given) {
        long seconds = given.only("1").whole("1").orElseThrow(() -> given.missing("1"));
        if (seconds < 0 || seconds > Duration.ofDays(MAX_DAYS).toSeconds()) {
            throw EngineException.limit("SYSTEM$ADVANCE_CLOCK takes from 0 seconds to " + MAX_DAYS
                    + " days, and was given " + seconds + " seconds.");
        }
        if (context.transaction().isOpen() || context.transaction().isWriting()) {
            throw EngineException.limit(
                    "SYSTEM$ADVANCE_CLOCK cannot run inside a transaction, for which the tasks would wait. Commit first.");
        }
        Instant target = context.now().plusSeconds(seconds);
        context.store().batch(() -> {
            runUntil(context, target);
            context.store().clock().advanceTo(target);
            Removal.purge(context);
            context.features().takeArrivals(context);
        });
        return "The clock is at " + target.truncatedTo(ChronoUnit.SECONDS) + ".";
    }

    static void runUntil(Context context, Instant target) {
        context.features().takeArrivals(context);
        while (true) {
            Schedule first = null;
            Instant earliest = target.plusNanos(1);
            for (Schedule schedule : context.features().schedules()) {
                Instant due = schedule.nextDue(context).orElse(earliest);
                if (due.isBefore(earliest)) {
                    first = schedule;
                    earliest = due;
                }
            }
            if (first == null) {
                return;
            }
            context.store().clock().advanceTo(earliest);
            first.fire(context);
        }
    }
}
