package dev.firn.feed;

import static dev.firn.feed.FeedTables.lower;

import dev.firn.intake.profile.Profile;
import dev.firn.intake.profile.Profiles;
import dev.firn.project.Project;
import dev.firn.project.ProjectException;
import dev.firn.schema.Id;
import dev.firn.schema.diff.SchemaChange.ColumnChange;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The changes to a declaration that no migration can follow safely. */
final class ChangeLimits {
    private static final String ANOTHER_FEED =
            "Take that edit back. Add a second feed with `firn new feed`, load the files into it, and retire this one.";

    private final FeedDifference difference;
    private final FeedDeclaration feed;
    private final FeedTables stored;

    private ChangeLimits(FeedDifference difference) {
        this.difference = difference;
        feed = difference.feed;
        stored = difference.stored;
    }

    static void require(FeedDifference difference, Project project) {
        otherSource(difference).ifPresent(refusal -> {
            throw refusal;
        });
        ChangeLimits limits = new ChangeLimits(difference);
        limits.requireUsableNames();
        limits.requireClearRenames();
        limits.requireRulesAllow();
        limits.requireFilledKey();
        difference.changes.forEach(limits::requireSamePlace);
        Profiles.ofProject(project.root()).all().forEach(limits::requireUnread);
    }

    /** Its stored files were written to mean something else, so no rebuild could be right. */
    static Optional<ProjectException> otherSource(FeedDifference difference) {
        FeedDeclaration feed = difference.feed;
        FeedTables stored = difference.stored;
        if (stored.columns().isEmpty() || stored.table(stored.silver()).isEmpty()) {
            return Optional.of(Refusals.of(
                    "no migration creates the tables of %s.".formatted(feed.name()),
                    "Remove its declaration, and add it with `firn new feed`."));
        } else if (stored.hasSnapshots() != feed.mode().isSnapshot()) {
            return Optional.of(Refusals.of(
                    "the stored files of %s are %s, and would be read as %s."
                            .formatted(
                                    feed.name(),
                                    stored.hasSnapshots() ? "snapshots" : "changes",
                                    stored.hasSnapshots() ? "changes" : "snapshots"),
                    ANOTHER_FEED));
        } else if (stored.hasDeletions() != feed.deleted().isPresent()) {
            return Optional.of(Refusals.of(
                    "the tables of %s were made for a source %s deletions."
                            .formatted(feed.name(), stored.hasDeletions() ? "with" : "without"),
                    ANOTHER_FEED));
        } else if (stored.table(stored.ledger()).isEmpty()) {
            return Optional.of(Refusals.of(
                    "no migration creates %s.".formatted(stored.ledger()), "Give `singular` its earlier value."));
        } else if (feed.mode().hasHistory()
                && !stored.hasHistory()
                && stored.schema().has(stored.history())) {
            return Optional.of(Refusals.of(
                    "a history needs the name %s, which a migration already has.".formatted(stored.history()),
                    "Rename that one first."));
        }
        return Optional.empty();
    }

    private void requireUsableNames() {
        for (String name : Stream.concat(difference.added.stream(), difference.renames.values().stream())
                .toList()) {
            Identifiers.require(name, "column");
            List<String> others = feed.columns().stream()
                    .filter(column -> !column.name().equals(name))
                    .flatMap(column -> column.names().stream())
                    .toList();
            if (Identifiers.clashes(name, others)) {
                throw Refusals.of(
                        "the feed %s already has a column like %s.".formatted(feed.name(), name),
                        "Choose another name.");
            }
        }
        if (!difference.added.isEmpty() && feed.columns().size() > Proposal.MOST_COLUMNS) {
            throw Refusals.of(
                    "a feed has at most %d columns.".formatted(Proposal.MOST_COLUMNS),
                    "Keep the others in a variant, or in a second feed.");
        }
    }

    private void requireClearRenames() {
        for (DeclaredColumn column : feed.columns()) {
            if (difference.added.contains(column.name())
                    && !column.formerNames().isEmpty()) {
                throw Refusals.of(
                        "%s was %s, but %s has no such column."
                                .formatted(column.name(), String.join(" or ", column.formerNames()), feed.name()),
                        "Name one of %s, or leave out `was`.".formatted(String.join(", ", stored.columns())));
            }
            for (String former : column.formerNames()) {
                if (difference.dropped.contains(former)) {
                    throw Refusals.of(
                            "%s was %s, but the tables of %s have both.".formatted(column.name(), former, feed.name()),
                            "Drop one of the two first, in a change of its own.");
                }
            }
        }
        if (!difference.added.isEmpty() && !difference.dropped.isEmpty()) {
            DeclaredColumn coming = feed.column(difference.added.get(0));
            throw Refusals.of(
                    "in %s, %s goes and %s comes, which may be a rename."
                            .formatted(feed.name(), difference.dropped.get(0), coming.name()),
                    "To keep the values, write %s = { kind = \"%s\", was = \"%s\" }. To lose them, drop the one and run `firn new sql` before you add the other."
                            .formatted(coming.name(), coming.kind().word(), difference.dropped.get(0)));
        }
        for (String name : difference.kept) {
            if (feed.find(name).isPresent()) {
                throw Refusals.of(
                        "%s still holds what came as %s before that was renamed.".formatted(stored.bronze(), name),
                        "Remove it from `was` and run `firn new sql` before you give a column that name.");
            }
        }
        if (feed.person().filter(difference.renames::containsValue).isPresent()) {
            throw Refusals.of(
                    "%s is the person, and erasures are recorded under that column's name, so they would no longer hold."
                            .formatted(feed.person().orElseThrow()),
                    "Keep the name. If files now call it otherwise, map their header to it in the feed's profile.");
        }
    }

    private void requireRulesAllow() {
        FeedDeclaration.HandWritten rules = feed.handWritten();
        List<String> changed = difference.namesOf(FeedDifference::reshapes);
        for (String name : rules.columns()) {
            if (changed.contains(name) || difference.renames.containsValue(name)) {
                throw Refusals.of(
                        "the hand-written rules of %s read %s themselves, so Firn cannot change it."
                                .formatted(feed.name(), name),
                        "Take that edit back; or change the rules, and the tables in a migration of your own.");
            }
        }
        if (rules.combines() && difference.changesKey()) {
            throw Refusals.of(
                    "the hand-written rules of %s depend on its key and its required columns.".formatted(feed.name()),
                    "Take that edit back.");
        } else if (rules.ownsBucket() && feed.isRetired()) {
            throw Refusals.of(
                    "%s has a hand-written pipe, which would go on loading, so Firn cannot retire it."
                            .formatted(feed.name()),
                    "Take that edit back. `roots = \"suspended\"` in an environment's file stops its tasks.");
        }
    }

    private void requireFilledKey() {
        for (String name : difference.newlyRequired()) {
            if (difference.added.contains(name)) {
                throw unfilled(feed, name, "no stored row has it");
            }
        }
    }

    static ProjectException unfilled(FeedDeclaration feed, String column, String evidence) {
        return Refusals.of(
                "%s cannot %s of %s, since %s."
                        .formatted(
                                column,
                                feed.key().contains(column) ? "be in the key" : "be required",
                                feed.name(),
                                evidence),
                ("Deploy it as an ordinary column first, and run `firn reprocess`, which fills it from the loaded files."
                                + " Retract a file that lacks it, and load that again with --set '%s=VALUE'. Then change the key.")
                        .formatted(column));
    }

    /** A column that stays is in the same tables, unless it comes to decide a version, or ceases to. */
    private void requireSamePlace(ColumnChange change) {
        String name = lower(change.name());
        Id table = change.object().id();
        boolean moves = change.from().isEmpty()
                ? !difference.added.contains(name)
                : change.to().isEmpty() && !difference.dropped.contains(name);
        boolean isFlag = change.from().isEmpty() && feed.deletionFlag().equals(Optional.of(name));
        boolean mayMove = table.equals(stored.bronze())
                || (table.equals(stored.ledger()) && feed.deleted().isPresent());
        if ((moves && !mayMove) || (isFlag && table.equals(stored.ledger()))) {
            throw Refusals.of(
                    "%s would %s %s, and Firn cannot change which columns are stored or mark deletions."
                            .formatted(table, change.from().isEmpty() ? "gain" : "lose", name),
                    "Take that edit back, or alter the table in a migration of your own.");
        }
    }

    private void requireUnread(Profile profile) {
        for (String name : difference.dropped) {
            if (feed.name().equalsIgnoreCase(profile.feed())
                    && (profile.options().rules().fills(name)
                            || profile.options().rules().words().containsKey(name))) {
                throw Refusals.of(
                        "the profile %s fills %s, so no file could be loaded with it.".formatted(profile.name(), name),
                        "Remove that from env/profiles/%s.toml first.".formatted(profile.name()));
            }
        }
    }
}
