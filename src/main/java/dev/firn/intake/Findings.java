package dev.firn.intake;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What one pass over a file converted, rounded or could not read. */
final class Findings {
    /** Something that the summary counts, as the words around its count. */
    enum Kind {
        BLANK_ROW("skipped ", "blank row", ""),
        TIDIED("tidied the spaces, line ends or accents of ", "value", ""),
        NUMBER("converted ", "number", ""),
        TIME("converted ", "date", ""),
        BOOLEAN("converted ", "boolean", ""),
        ROUNDED("", "money value", " will be rounded to cents"),
        CUT("cut ", "time", " to microseconds"),
        REPEATED_HOUR("took the earlier instant for ", "time", " in the hour that repeats when the clocks go back"),
        MULTILINE("", "row", " with a line break in a quoted value"),
        LOOK_ALIKE("kept as written ", "one-word value", " with a full stop or in full-width letters"),
        UNREADABLE("", "unreadable value", " will be rejected"),
        RAGGED("", "row", " with too many or too few fields, or a stray quote, will be rejected"),
        TOTALS("", "totals row", " will be rejected"),
        HEADER("", "repeated header", " will be rejected");

        private final String before;
        private final String noun;
        private final String after;

        Kind(String before, String noun, String after) {
            this.before = before;
            this.noun = noun;
            this.after = after;
        }
    }

    private static final Pattern LOOK_ALIKE = Pattern.compile("\\p{L}+\\.|[\\uff01-\\uff5e]+");

    private final Map<Kind, Tally> tallies = new EnumMap<>(Kind.class);

    Tally of(Kind kind) {
        return tallies.computeIfAbsent(kind, unused -> new Tally());
    }

    /** Text is never corrected, but "paid." would be a status of its own without anyone's noticing. */
    void addIfLookAlike(Row row, int cell) {
        byte last = row.bytes()[row.end(cell) - 1];
        if ((last == '.' || last < 0) && LOOK_ALIKE.matcher(row.text(cell)).matches()) {
            of(Kind.LOOK_ALIKE).add(row, cell);
        }
    }

    List<String> notes() {
        List<String> notes = new ArrayList<>();
        tallies.forEach((kind, tally) -> notes.add(kind.before + Text.count(tally.count(), kind.noun) + kind.after
                + (tally.count() == 1 ? " (" : " (first ") + tally.first() + ")"));
        return notes;
    }
}
