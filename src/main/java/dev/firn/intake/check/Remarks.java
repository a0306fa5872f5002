package dev.firn.intake.check;

import dev.firn.intake.Occurrences;
import dev.firn.intake.Text;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What one pass over a file converted, rounded or could not read. */
final class Remarks {
    /** Something that the summary counts, as the words around its count. */
    enum Remark {
        BLANK_ROW("skipped ", "blank row", ""),
        UNWANTED("left out ", "row", " that --where does not keep"),
        TIDIED("tidied the spaces, line ends or accents of ", "value", ""),
        NUMBER("converted ", "number", ""),
        TIME("converted ", "date", ""),
        BOOLEAN("converted ", "boolean", ""),
        ROUNDED("", "money value", " will be rounded to cents"),
        CUT("cut ", "time", " to microseconds"),
        REPEATED_HOUR("took the earlier instant for ", "time", " in the hour that repeats when the clocks go back"),
        MULTILINE("", "row", " with a line break in a quoted value"),
        LOOK_ALIKE("kept as written ", "one-word value", " with a full stop or in full-width letters"),
        TRANSLATED("replaced ", "word", ""),
        KEYLESS("", "line", " without an id will be rejected, and no order's amount includes them"),
        UNREADABLE("", "unreadable value", " will be rejected"),
        RAGGED("", "row", " with too many or too few fields, or a stray quote, will be rejected"),
        TOTALS("", "totals row", " will be rejected"),
        HEADER("", "repeated header", " will be rejected");

        private final String before;
        private final String noun;
        private final String after;

        Remark(String before, String noun, String after) {
            this.before = before;
            this.noun = noun;
            this.after = after;
        }
    }

    private static final Pattern LOOK_ALIKE = Pattern.compile("\\p{L}+\\.|[\\uff01-\\uff5e]+");

    private final Map<Remark, Occurrences> counts = new EnumMap<>(Remark.class);

    Occurrences of(Remark remark) {
        return counts.computeIfAbsent(remark, unused -> new Occurrences());
    }

    /** Text is never corrected, but "paid." would be a status of its own without anyone's noticing. */
    void addIfLookAlike(long line, String text) {
        char last = text.charAt(text.length() - 1);
        if ((last == '.' || last > '\uff00') && LOOK_ALIKE.matcher(text).matches()) {
            of(Remark.LOOK_ALIKE).add(line, text);
        }
    }

    List<String> notes() {
        List<String> notes = new ArrayList<>();
        counts.forEach((remark, seen) -> notes.add(remark.before + Text.count(seen.count(), remark.noun) + remark.after
                + (seen.count() == 1 ? " (" : " (first ") + seen.first() + ")"));
        return notes;
    }
}
