package dev.firn.local.account;

import dev.firn.local.session.Context;
import dev.firn.local.store.Entry;
import dev.firn.local.store.Stored;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Command;
import java.util.List;

/** The first release kept privileges by name on the role or user that held them. Opening a folder moves them. */
@Stored("grants(held)")
public record EarlyGrants(List<Privilege> held) {
    /** {@code on} is an object kind, or ACCOUNT; a future grant is named after its schema or database. */
    @Stored("privilege(privilege, on, name, future)")
    record Privilege(String privilege, String on, String name, boolean future) {
        Command.Grant to(Entry grantee) {
            Name object = name.isEmpty() ? null : Name.parse(name);
            String bulk = object == null || !future ? "" : object.size() == 1 ? "FUTURE IN DATABASE" : "FUTURE";
            return new Command.Grant(
                    false,
                    List.of(privilege),
                    on.replace('_', ' '),
                    bulk,
                    object,
                    null,
                    grantee.kind(),
                    grantee.name(),
                    false,
                    "COPY");
        }

        /** Such a privilege outlived its object. */
        boolean hasObject(Context context) {
            if (name.isEmpty()) {
                return true;
            }
            Name object = Name.parse(name);
            ObjectKind kind = future ? ObjectKind.holding(object.child("")) : ObjectKind.valueOf(on);
            return context.stored(kind, object)
                    .filter(found -> found.kind() == kind)
                    .isPresent();
        }
    }

    public static void upgrade(Context context) {
        List<Entry> grantees =
                context.catalog().all().filter(entry -> !of(entry).isEmpty()).toList();
        for (Entry grantee : grantees) {
            context.transaction().write(() -> {
                of(grantee).stream()
                        .filter(privilege -> privilege.hasObject(context))
                        .forEach(privilege -> new Granting(context, privilege.to(grantee)).apply());
                return context.transaction().save(context.latest(grantee).with(new EarlyGrants(List.of())));
            });
        }
    }

    private static List<Privilege> of(Entry grantee) {
        return grantee.find(EarlyGrants.class).map(EarlyGrants::held).orElse(List.of());
    }
}
