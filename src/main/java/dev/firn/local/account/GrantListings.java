package dev.firn.local.account;

import dev.firn.local.api.Result;
import dev.firn.local.session.Access;
import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Grants;
import dev.firn.local.session.Grants.Grant;
import dev.firn.local.session.Listing;
import dev.firn.local.store.Entry;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Command;
import java.util.Comparator;
import java.util.stream.Stream;

/** SHOW GRANTS, in all its forms. See https://docs.snowflake.com/en/sql-reference/sql/show-grants */
final class GrantListings {
    private final Context context;
    private final Command.ShowGrants show;

    /** A grant, and the entry that keeps it. */
    private record Line(Entry on, Grant grant) {
        String type() {
            return (grant.scope().isEmpty() ? on.kind().words() : grant.scope())
                    .replaceFirst(".* INTEGRATION", "INTEGRATION")
                    .replace(' ', '_');
        }

        String name() {
            if (grant.scope().equals(Grants.ACCOUNT)) {
                return "LOCAL";
            }
            return on.name().sql()
                    + (grant.isFuture() ? ".<" + type() + ">" : Context.isTemporary(on) ? "" : on.variant());
        }

        boolean givesRole() {
            return Access.isRole(on)
                    && grant.scope().equals(Grants.OWN)
                    && grant.privilege().equals("USAGE");
        }
    }

    GrantListings(Context context, Command.ShowGrants show) {
        this.context = context;
        this.show = show;
    }

    Result run() {
        ObjectKind kind = show.kind();
        Name name = show.name();
        if (kind == null || name == null) {
            return show.relation().equals("ON")
                    ? privileges(lines(Administration.account(context))
                            .filter(line -> line.grant().scope().equals(Grants.ACCOUNT)))
                    : privileges(all().filter(line -> line.grant().toUser()
                            && line.grant().grantee().equals(context.settings().user())));
        }
        Entry subject = Granting.named(context, kind, name, show.signature()).get(0);
        boolean isGrantee = Access.isRole(subject) || kind == ObjectKind.USER || kind == ObjectKind.SHARE;
        if (show.relation().equals("TO") && isGrantee) {
            return privileges(all().filter(line -> line.grant().isTo(subject)));
        }
        if (show.relation().equals("OF") && Access.isRole(subject)) {
            return holders(lines(subject).filter(Line::givesRole));
        }
        if (!show.relation().equals("ON")
                && !(show.relation().equals("IN") && kind.words().matches("DATABASE|SCHEMA"))) {
            throw Errors.refused("SHOW GRANTS " + show.relation() + " cannot name a " + kind.words() + ".");
        }
        if (!context.sees(subject)) {
            throw Errors.missing(kind, subject.name());
        }
        return privileges(lines(subject).filter(line -> !line.grant().scope().equals(Grants.ACCOUNT)));
    }

    /** Every grant on what the session can see. The account and the hierarchy of roles are no secret. */
    private Stream<Line> all() {
        Access access = context.access();
        return context.catalog()
                .all()
                .filter(entry -> Access.isRole(entry) || access.sees(entry))
                .flatMap(GrantListings::lines);
    }

    private static Stream<Line> lines(Entry entry) {
        Stream<Grant> ownership = Stream.of(entry.owner())
                .filter(owner -> !owner.isEmpty())
                .map(owner -> new Grant(Grants.OWN, Access.OWNERSHIP, owner, false, true, owner, entry.created()));
        return Stream.concat(ownership, Grants.on(entry).stream()).map(grant -> new Line(entry, grant));
    }

    private Result privileges(Stream<Line> lines) {
        Listing<Line> listing = new Listing<Line>()
                .time("created_on", line -> line.grant().created())
                .text("privilege", line -> line.grant().privilege())
                .text(show.future() ? "grant_on" : "granted_on", Line::type)
                .text("name", Line::name);
        if (show.relation().equals("TO") && (show.kind() == null || show.kind() == ObjectKind.USER)) {
            listing.text("role", line -> line.givesRole() ? Grants.key(line.on()) : null);
        }
        listing.text(show.future() ? "grant_to" : "granted_to", this::granteeType)
                .text(
                        "grantee_name",
                        line -> line.grant()
                                .grantee()
                                .replaceFirst(granteeType(line).equals("SHARE") ? "^SHARE " : "^", ""))
                .text("grant_option", line -> line.grant().grantable());
        if (!show.future()) {
            listing.text("granted_by", line -> line.grant().grantor());
        }
        return listing.of(lines.filter(line -> line.grant().isFuture() == show.future())
                .sorted(Comparator.comparing(Line::type)
                        .thenComparing(Line::name)
                        .thenComparing(line -> line.grant().privilege())
                        .thenComparing(line -> line.grant().grantee()))
                .limit(show.limit()));
    }

    private Result holders(Stream<Line> lines) {
        return new Listing<Line>()
                .time("created_on", line -> line.grant().created())
                .text("role", line -> Grants.key(line.on()))
                .text("granted_to", this::granteeType)
                .text("grantee_name", line -> line.grant().grantee())
                .text("granted_by", line -> line.grant().grantor())
                .of(lines.limit(show.limit()));
    }

    private String granteeType(Line line) {
        if (line.grant().toUser() || context.catalog().all(ObjectKind.SHARE).anyMatch(line.grant()::isTo)) {
            return line.grant().toUser() ? "USER" : "SHARE";
        }
        return context.catalog().all(ObjectKind.DATABASE_ROLE).anyMatch(line.grant()::isTo) ? "DATABASE_ROLE" : "ROLE";
    }
}
