package dev.firn.feed;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Changes files that their owner may have edited, keeping those edits, and lists what it could not place. */
final class Amendment {
    private static final int MOST_CONTEXT = 12;

    private final DeclaredFeeds before;
    private final FileEdits edits;
    private final List<String> byHand = new ArrayList<>();

    /** Lines that take the place of others. */
    private record Hunk(int start, int removed, List<String> added) {}

    Amendment(DeclaredFeeds before, FileEdits edits) {
        this.before = before;
        this.edits = edits;
    }

    /** Brings the generated files in line with other declarations. */
    void follow(DeclaredFeeds after) {
        Map<Path, String> old = before.written();
        after.written().forEach((file, text) -> {
            String was = old.get(file);
            if (was == null) {
                edits.create(file, text);
            } else {
                apply(file, was, text);
            }
        });
    }

    /** Makes, in the file as it stands, the changes that lead from one text to the other. */
    void apply(Path file, String from, String to) {
        if (!Files.exists(file)) {
            edits.put(file, to);
            return;
        }
        List<String> old = from.lines().toList();
        List<String> lines = new ArrayList<>(edits.text(file).lines().toList());
        List<Hunk> hunks = new ArrayList<>();
        for (AbstractDelta<String> delta :
                DiffUtils.diff(old, to.lines().toList()).getDeltas()) {
            Hunk hunk = new Hunk(
                    delta.getSource().getPosition(),
                    delta.getSource().size(),
                    delta.getTarget().getLines());
            OptionalInt place = lines.equals(old) ? OptionalInt.of(hunk.start()) : place(hunk, old, lines);
            if (place.isPresent()) {
                hunks.add(new Hunk(place.getAsInt(), hunk.removed(), hunk.added()));
            } else {
                String above = old.get(Math.max(0, hunk.start() - 1)).strip();
                leave(file, "below `" + above + "`", delta.getSource().getLines(), hunk.added());
            }
        }
        hunks.sort(Comparator.comparing(Hunk::start).reversed());
        for (Hunk hunk : hunks) {
            lines.subList(hunk.start(), hunk.start() + hunk.removed()).clear();
            lines.addAll(hunk.start(), hunk.added());
        }
        edits.put(file, String.join("\n", lines) + "\n");
    }

    /** Finds a hunk by the fewest neighbouring lines that occur just once, in both texts. */
    private static OptionalInt place(Hunk hunk, List<String> old, List<String> lines) {
        for (int context = hunk.removed() == 0 ? 1 : 0; context <= MOST_CONTEXT; context++) {
            for (int above = 0; above <= Math.min(context, hunk.start()); above++) {
                int end = Math.min(old.size(), hunk.start() + hunk.removed() + context - above);
                List<String> block = old.subList(hunk.start() - above, end);
                if (!block.isEmpty() && occursOnce(block, old) && occursOnce(block, lines)) {
                    return OptionalInt.of(Collections.indexOfSubList(lines, block) + above);
                }
            }
        }
        return OptionalInt.empty();
    }

    private static boolean occursOnce(List<String> block, List<String> lines) {
        int first = Collections.indexOfSubList(lines, block);
        return first >= 0 && first == Collections.lastIndexOfSubList(lines, block);
    }

    /** Puts lines above each line that reads {@code anchor}, indented as the line above that is. */
    void insert(Path file, String anchor, List<String> added) {
        List<String> lines = new ArrayList<>(edits.text(file).lines().toList());
        int[] places = IntStream.range(1, lines.size())
                .filter(index -> lines.get(index).strip().equals(anchor))
                .toArray();
        if (places.length == 0 && !added.isEmpty()) {
            leave(file, "above `" + anchor + "`", List.of(), added);
        }
        for (int index = places.length - 1; index >= 0; index--) {
            String above = lines.get(places[index] - 1);
            String indent =
                    above.substring(0, above.length() - above.stripLeading().length());
            lines.addAll(places[index], added.stream().map(indent::concat).toList());
        }
        edits.put(file, String.join("\n", lines) + "\n");
    }

    private void leave(Path file, String where, List<String> removed, List<String> added) {
        byHand.add("%s, %s:".formatted(before.project().display(file), where));
        removed.forEach(line -> byHand.add("  - " + line));
        added.forEach(line -> byHand.add("  + " + line));
    }

    /** Refuses the whole change if part of it has found no place. */
    void requirePlaced(String remedy) {
        if (!byHand.isEmpty()) {
            throw Refusals.of(
                    "nothing was changed, because these lines have no clear place in files that were edited:\n"
                            + String.join("\n", byHand),
                    remedy);
        }
    }
}
