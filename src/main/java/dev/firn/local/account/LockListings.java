package dev.firn.local.account;

import dev.firn.local.api.Result;
import dev.firn.local.session.Access;
import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Listing;
import dev.firn.local.store.OpenTransaction;
import dev.firn.sql.tree.Command;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * SHOW LOCKS and SHOW TRANSACTIONS. They answer while another statement runs.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/show-locks">SHOW LOCKS</a>
 * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/show-transactions">SHOW TRANSACTIONS</a>
 */
public final class LockListings {
    private record LockLine(
            OpenTransaction transaction,
            String resource,
            @Nullable Instant acquired,
            String queryId) {}

    private LockListings() {}

    public static boolean covers(Command.Show show) {
        return show.subject().equals("LOCKS") || show.subject().equals("TRANSACTIONS");
    }

    static Result run(Context context, Command.Show show) {
        if (!show.scope().matches("|ACCOUNT")
                || show.like() != null
                || show.rootOnly()
                || !show.startsWith().isEmpty()
                || show.limit() != Integer.MAX_VALUE) {
            throw Errors.refused("SHOW " + show.subject() + " takes no clause but IN ACCOUNT.");
        }
        boolean isAdministrator =
                !context.settings().enforced() || context.access().includes(Access.ADMINISTRATOR);
        boolean inAccount = !show.scope().isEmpty();
        Stream<OpenTransaction> transactions = context.store().transactions().stream()
                .filter(open -> (inAccount && isAdministrator)
                        || open.user().equals(context.settings().user()));
        if (show.subject().equals("LOCKS")) {
            return locks(transactions.flatMap(open -> lines(context, open)), isAdministrator);
        }
        if (inAccount && !isAdministrator) {
            context.access().requireAdministrator();
        }
        return new Listing<OpenTransaction>()
                .number("id", OpenTransaction::id)
                .text("user", OpenTransaction::user)
                .number("session", OpenTransaction::session)
                .text("name", open -> new UUID(open.id(), open.session()))
                .time("started_on", OpenTransaction::started)
                .text("state", open -> "running")
                .number("scope", open -> 0L)
                .of(transactions);
    }

    private static Result locks(Stream<LockLine> lines, boolean showsSession) {
        Listing<LockLine> listing = new Listing<LockLine>()
                .text("resource", LockLine::resource)
                .text("type", line -> "PARTITIONS")
                .number("transaction", line -> line.transaction().id())
                .time("transaction_started_on", line -> line.transaction().started())
                .text("status", line -> line.acquired() == null ? "WAITING" : "HOLDING")
                .time("acquired_on", LockLine::acquired)
                .text("query_id", LockLine::queryId);
        return (showsSession
                        ? listing.number("session", line -> line.transaction().session())
                        : listing)
                .of(lines);
    }

    /** One transaction writes at a time, so whoever waits is shown to wait for that one's first table. */
    private static Stream<LockLine> lines(Context context, OpenTransaction open) {
        Optional<LockLine> waiting = open.waitingQuery()
                .flatMap(query -> context.store()
                        .writing()
                        .map(holder -> new LockLine(
                                open,
                                holder.locks().stream()
                                        .findFirst()
                                        .map(lock -> lock.table().toString())
                                        .orElse(String.valueOf(holder.id())),
                                null,
                                query)));
        return Stream.concat(
                open.locks().stream()
                        .map(lock -> new LockLine(open, lock.table().toString(), lock.acquired(), lock.queryId())),
                waiting.stream());
    }
}
