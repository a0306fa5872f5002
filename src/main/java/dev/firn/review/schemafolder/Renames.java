package dev.firn.review.schemafolder;

import dev.firn.failure.Failure;
import dev.firn.schema.Names;
import dev.firn.schema.ObjectKey;
import dev.firn.schema.ddl.DdlStep;
import dev.firn.schema.diff.SchemaChange;
import dev.firn.schema.diff.SchemaChange.ColumnChange;
import dev.firn.schema.diff.SchemaChange.ObjectChange;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A difference shows a rename as a drop beside an add. Only the person who made it can say which it is. */
final class Renames {
    private static final Set<ObjectKind> RENAMED = Set.of(
            ObjectKind.TABLE,
            ObjectKind.DYNAMIC_TABLE,
            ObjectKind.VIEW,
            ObjectKind.SEQUENCE,
            ObjectKind.STAGE,
            ObjectKind.FILE_FORMAT,
            ObjectKind.TAG,
            ObjectKind.MASKING_POLICY,
            ObjectKind.ROW_ACCESS_POLICY);

    private Renames() {}

    /** Something that goes and something that comes in the same place, with the statement that would make one the other. */
    record Candidate(Name from, Name to, DdlStep step) {}

    static List<Candidate> candidates(List<SchemaChange> changes) {
        List<Candidate> found = new ArrayList<>();
        for (SchemaChange gone :
                changes.stream().filter(change -> change.after().isEmpty()).toList()) {
            changes.stream()
                    .filter(change -> change.before().isEmpty())
                    .flatMap(added -> candidate(gone, added).stream())
                    .forEach(found::add);
        }
        return found;
    }

    private static Optional<Candidate> candidate(SchemaChange gone, SchemaChange added) {
        ObjectKey object = gone.object();
        if (gone instanceof ColumnChange from
                && added instanceof ColumnChange to
                && object.equals(to.object())
                && object.kind() == ObjectKind.TABLE) {
            return Optional.of(new Candidate(
                    object.name().child(from.name()),
                    object.name().child(to.name()),
                    step(
                            object,
                            "rename column %s to %s".formatted(Names.column(from.name()), Names.column(to.name())))));
        }
        return Optional.of(new Candidate(
                        object.name(),
                        added.object().name(),
                        step(object, "rename to " + added.object().name().display())))
                .filter(pair -> gone instanceof ObjectChange
                        && added instanceof ObjectChange
                        && object.kind() == added.object().kind()
                        && RENAMED.contains(object.kind()));
    }

    /** The statement for an option such as {@code label=title}. Each name is as much of its end as tells it apart. */
    static DdlStep chosen(String option, List<Candidate> candidates) {
        List<Name> names = List.of(option.split("=", 2)).stream()
                .flatMap(text -> Names.parse(text).stream())
                .toList();
        List<Candidate> meant = candidates.stream()
                .filter(pair -> names.size() == 2
                        && pair.from().tail(names.get(0).size()).equals(names.get(0))
                        && pair.to().tail(names.get(1).size()).equals(names.get(1)))
                .toList();
        if (meant.size() != 1) {
            throw Failure.badInput(
                    "usage",
                    "--rename %s fits %s of the edits in schema/."
                            .formatted(option, meant.isEmpty() ? "none" : "several"),
                    candidates.isEmpty()
                            ? "Change the name in the file too."
                            : "These would: "
                                    + Names.list((meant.isEmpty() ? candidates : meant)
                                            .stream().map(Renames::option).toList())
                                    + ".");
        }
        return meant.get(0).step();
    }

    static String option(Candidate pair) {
        return "--rename " + pair.from().display() + "="
                + (pair.from().parent().equals(pair.to().parent()) ? pair.to().tail(1) : pair.to()).display();
    }

    private static DdlStep step(ObjectKey object, String action) {
        return new DdlStep(object, "alter " + object + " " + action, DdlStep.Risk.NONE, "");
    }
}
