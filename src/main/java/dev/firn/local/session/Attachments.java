package dev.firn.local.session;

import dev.firn.local.store.Entry;
import dev.firn.local.store.Stored;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Quoting;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tags and policies on an object and its columns. A tag's own are the masking policies that it brings. */
@Stored("attachments(links)")
public record Attachments(List<Link> links) {
    /** One tag or policy, by its id. A link to one that has been dropped counts for nothing */
    @Stored("attachment(id, column, value, arguments)")
    public record Link(long id, @Nullable String column, String value, List<String> arguments) {
        public Optional<Entry> target(Context context, ObjectKind kind) {
            return context.catalog().byId(id).filter(found -> found.kind() == kind);
        }
    }

    public static List<Link> on(Entry entry) {
        return entry.find(Attachments.class).map(Attachments::links).orElse(List.of());
    }

    /** The entry with each link changed. */
    public static Entry mapped(Entry entry, UnaryOperator<Link> change) {
        return on(entry).isEmpty()
                ? entry
                : entry.with(new Attachments(on(entry).stream().map(change).toList()));
    }

    /** As GET_DDL writes those of a column, or with null those of the object. */
    public static String sql(Context context, Entry entry, @Nullable String column) {
        StringBuilder policies = new StringBuilder();
        SortedMap<String, String> tags = new TreeMap<>();
        for (Link link : on(entry)) {
            if (Objects.equals(link.column(), column)) {
                String arguments = link.arguments().isEmpty()
                        ? ""
                        : (column == null ? " ON " : " USING ") + DdlText.names(link.arguments());
                context.catalog().byId(link.id()).ifPresent(target -> {
                    if (target.kind() == ObjectKind.TAG) {
                        tags.put(target.name().sql(), Quoting.literal(link.value()));
                    } else {
                        policies.append(" WITH ")
                                .append(target.kind().words())
                                .append(' ')
                                .append(target.name().sql())
                                .append(arguments);
                    }
                });
            }
        }
        return policies
                + (tags.isEmpty()
                        ? ""
                        : tags.entrySet().stream()
                                .map(tag -> tag.getKey() + "=" + tag.getValue())
                                .collect(Collectors.joining(", ", " WITH TAG (", ")")));
    }
}
