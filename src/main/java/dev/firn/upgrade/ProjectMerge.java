package dev.firn.upgrade;

import static dev.firn.upgrade.ProjectFiles.folder;
import static dev.firn.upgrade.ProjectFiles.identity;
import static dev.firn.upgrade.ProjectFiles.name;

import dev.firn.upgrade.TextMerge.Merged;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Decides what becomes of each file, from the owner's, the base and this release's. It writes nothing. */
final class ProjectMerge {
    private static final Pattern GENERATED = Pattern.compile("\\A.*Written by firn new sql.*\n\n?");

    /** Without these nothing runs, so they come back even if their owner removed them. */
    private static final List<String> NEEDED = List.of("firn", "pom.xml");

    /** Its owner may have written it from nothing, and nothing depends on it. So where it conflicts, the owner's stands. */
    private static final String README = "README.md";

    private final ProjectFiles ours;
    private final MergeBase base;
    private final MergeBase theirs;
    private final CommandEdits commands;
    private final TextMerge merge;
    private final UpgradePlan plan;
    private final Set<String> paired = new HashSet<>();
    private final SortedMap<String, byte[]> nextBase = new TreeMap<>();
    private BigInteger highestVersion;

    ProjectMerge(
            ProjectFiles ours,
            MergeBase base,
            MergeBase theirs,
            CommandEdits commands,
            TextMerge merge,
            UpgradePlan plan) {
        this.ours = ours;
        this.base = base;
        this.theirs = theirs;
        this.commands = commands;
        this.merge = merge;
        this.plan = plan;
        highestVersion = ours.highestVersion();
    }

    /** Fills the plan, and returns the base of the upgrade after this one. */
    MergeBase decide() throws IOException {
        List<String> dropped = new ArrayList<>(base.files().keySet());
        List<String> paths = new ArrayList<>(theirs.files().keySet());
        paths.sort(Comparator.comparing(path -> ProjectFiles.version(path).orElse(BigInteger.ZERO)));
        for (String path : paths) {
            Optional<String> was = dropped.stream()
                    .filter(each -> identity(each).equals(identity(path)))
                    .findFirst();
            was.ifPresent(dropped::remove);
            String recorded = was.isPresent() ? update(was.get(), path) : add(path);
            nextBase.put(recorded, content(path));
        }
        dropped.forEach(this::drop);
        ours.migrations().stream().filter(path -> !paired.contains(path)).forEach(this::tidy);
        return new MergeBase(theirs.version(), theirs.isEmpty(), theirs.ci(), nextBase);
    }

    /** A file that both releases have. Returns the path under which the next base holds it. */
    private String update(String was, String path) throws IOException {
        Optional<String> found = ours.find(was, base.files().keySet());
        if (found.isEmpty()) {
            if (NEEDED.contains(path) || isGenerated(theirs.text(path))) {
                plan.add(path, content(path));
            } else if (!base.text(was).equals(theirs.text(path))) {
                plan.note(path + " has changed in Firn, and stays out because you removed it.");
            }
            return folder(path) + name(was);
        }
        String own = found.get();
        paired.add(own);
        String place = (folder(own).equals(folder(was)) ? folder(path) : folder(own)) + name(own);
        String text = commands.withoutLeftovers(ours.text(own));
        String before = commands.applyTo(was, base.text(was));
        String after = theirs.text(path);
        if (isGenerated(text)) {
            plan.put(own, place, new Merged(isGenerated(after) ? text : after, false));
        } else if (text.equals(before)) {
            plan.put(own, place, new Merged(after, false));
        } else if (ProjectFiles.isVersioned(own)) {
            plan.put(own, place, new Merged(ours.text(own), false));
            if (!before.equals(after)) {
                plan.note(place + " has changed in Firn, and stays as you have it, since it may be deployed.");
            }
        } else if (path.equals(README)) {
            Merged merged = merge.of(own, text, before, after);
            plan.put(own, place, merged.hasConflict() ? new Merged(text, false) : merged);
        } else {
            // An edit to a generated file would not outlast `firn new sql`, so the file loses its mark.
            plan.put(own, place, merge.of(own, text, unmarked(before), unmarked(after)));
            if (isGenerated(after) && !before.equals(after)) {
                noteKeptByHand(place);
            }
        }
        return folder(path) + name(own);
    }

    /** A file that is new in this release. */
    private String add(String path) throws IOException {
        if (ProjectFiles.isVersioned(path)) {
            return addVersioned(path);
        }
        Optional<String> found = ProjectFiles.isMigration(path)
                ? ours.named(name(path))
                : Optional.of(path).filter(ours::has);
        found.ifPresent(paired::add);
        if (found.isEmpty()) {
            plan.add(path, content(path));
        } else if (!path.equals(README) && !isGenerated(ours.text(found.get()))) {
            String own = found.get();
            plan.put(own, own, merge.of(own, ours.text(own), "", unmarked(theirs.text(path))));
        }
        return path;
    }

    private String addVersioned(String path) {
        Optional<String> copied = ours.migrations().stream()
                .filter(own -> identity(own).equals(identity(path)))
                .filter(own -> ours.text(own).equals(theirs.text(path)))
                .findFirst();
        if (copied.isPresent()) {
            return folder(path) + name(copied.get());
        }
        highestVersion = ProjectFiles.version(path).orElseThrow().max(highestVersion.add(BigInteger.ONE));
        String place =
                folder(path) + name(path).replaceFirst("^V\\d+", String.format(Locale.ROOT, "V%03d", highestVersion));
        plan.add(place, content(path));
        if (!place.equals(path)) {
            plan.renumbered(place, name(path));
        }
        return place;
    }

    /** A file that this release no longer has. Flyway would miss a migration that it has applied. */
    private void drop(String was) {
        if (ProjectFiles.isMigration(was)) {
            nextBase.put(was, base.files().get(was));
        } else if (ours.has(was) && ours.text(was).equals(base.text(was))) {
            plan.remove(was);
        } else if (ours.has(was)) {
            plan.note(was + " is no part of Firn any more, and stays because you changed it.");
        }
    }

    /** A file that {@code init} did not write. */
    private void tidy(String own) {
        String text = ours.text(own);
        Optional<String> place = commands.newPlace(own);
        if (place.isPresent()) {
            plan.put(own, place.get(), new Merged(text, false));
            if (!isGenerated(text) && commands.feedOfRules(own).isEmpty()) {
                noteKeptByHand(place.get());
            }
        }
    }

    private void noteKeptByHand(String path) {
        plan.note(path + " is kept by hand, so it does not follow your feeds."
                + " To have it generated in place of your edits, remove it and run `firn new sql`.");
    }

    private byte[] content(String path) {
        return theirs.files().getOrDefault(path, new byte[0]);
    }

    private static boolean isGenerated(String text) {
        return GENERATED.matcher(text).find();
    }

    private static String unmarked(String text) {
        return GENERATED.matcher(text).replaceFirst("");
    }
}
