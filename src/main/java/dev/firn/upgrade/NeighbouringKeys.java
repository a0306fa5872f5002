package dev.firn.upgrade;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.dataformat.toml.TomlMapper;

/** git sees a conflict where changed lines touch. In TOML they are separate settings, unless they have one key. */
final class NeighbouringKeys {
    private static final Pattern CONFLICT =
            Pattern.compile("(?ms)^<{7} [^\n]*\n(.*?)^\\|{7} [^\n]*\n(.*?)^={7}\n(.*?)^>{7} [^\n]*\n");

    private NeighbouringKeys() {}

    /** The text without its conflicts, if each is only between different keys of one table. */
    static Optional<String> settle(String marked) {
        String text = CONFLICT.matcher(marked)
                .replaceAll(hunk -> Matcher.quoteReplacement(byKey(
                                hunk.group(1).lines().toList(),
                                hunk.group(2).lines().toList(),
                                hunk.group(3).lines().toList())
                        .orElse(hunk.group())));
        try {
            // This refuses a marker that is left, and a key that both sides have added.
            new TomlMapper().readTree(text);
            return Optional.of(text);
        } catch (JacksonException unsettled) {
            return Optional.empty();
        }
    }

    /** Firn's new lines go after the owner's, which is the order in which a feed's columns came. */
    private static Optional<String> byKey(List<String> ours, List<String> base, List<String> theirs) {
        if (!Stream.of(ours, base, theirs).flatMap(List::stream).allMatch(line -> line.matches("|#.*|\\w+ *=.*"))) {
            return Optional.empty();
        }
        List<String> lines = new ArrayList<>(ours);
        List<String> added = new ArrayList<>(theirs);
        added.removeAll(base);
        for (String gone : base.stream().filter(line -> !theirs.contains(line)).toList()) {
            int place = lines.indexOf(gone);
            if (place < 0) {
                return Optional.empty();
            }
            Optional<String> successor =
                    added.stream().filter(line -> key(line).equals(key(gone))).findFirst();
            successor.ifPresentOrElse(line -> lines.set(place, line), () -> lines.remove(place));
            successor.ifPresent(added::remove);
        }
        added.removeAll(ours);
        lines.addAll(added);
        return Optional.of(lines.stream().map(line -> line + "\n").collect(Collectors.joining()));
    }

    private static String key(String line) {
        return line.replaceFirst(" *=.*", "");
    }
}
