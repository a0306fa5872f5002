package dev.firn.feed;

import dev.firn.intake.Text;
import java.text.Normalizer;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Names that can stand in the generated SQL without quotes. */
public final class Identifiers {
    private static final int LONGEST = 48;

    /**
     * Snowflake's reserved words (https://docs.snowflake.com/en/sql-reference/reserved-keywords), then words that
     * start a clause or a block for Snowflake or for Flyway's splitter.
     */
    private static final Set<String> RESERVED = Set.of("""
            account all alter and any as asof between by case cast check column connect connection constraint create \
            cross current current_date current_time current_timestamp current_user database delete distinct drop else \
            exists false following for from full grant group gscluster having ilike in increment inner insert intersect \
            into is issue join lateral left like localtime localtimestamp match_condition minus natural not null of on \
            or order organization qualify regexp revoke right rlike row rows sample schema select set some start table \
            tablesample then to trigger true try_cast union unique update using values view when whenever where window with \
            begin declare default end except fetch foreign if interval limit loop offset primary prior repeat top while""".split(" ", -1));

    /** The columns that the generated SQL adds to a feed's own. */
    private static final Set<String> OURS = Set.of("""
            source_file arrived_at source_row source_record load_fault reason reject_reason expected expected_rows \
            actual_rows offence_count row_key table_name""".split(" ", -1));

    private Identifiers() {}

    /** In lower case, without accents, and with nothing but Latin letters and digits. */
    static List<String> words(String text) {
        String plain = Normalizer.normalize(text.replace("ß", "ss"), Normalizer.Form.NFKD)
                .replaceAll("\\p{M}", "");
        return Text.words(plain.replace("%", " percent ").replace("#", " number ")).stream()
                .map(word -> word.replaceAll("[^a-z0-9]", ""))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    /** The name for a header, which differs from those already taken. */
    public static String propose(String header, String singular, int position, Collection<String> taken) {
        String name = String.join("_", words(header));
        if (name.isEmpty()) {
            name = "column_" + position;
        } else if (Character.isDigit(name.charAt(0)) || RESERVED.contains(name) || OURS.contains(name)) {
            name = singular + "_" + name;
        }
        name = name.substring(0, Math.min(name.length(), LONGEST - 5)).replaceAll("_$", "");
        String free = name;
        for (int number = 2; clashes(free, taken) || OURS.contains(free); number++) {
            free = name + "_" + number;
        }
        return free;
    }

    /** The loader matches names without their punctuation, and the rules call a column's text {@code <name>_text}. */
    static boolean clashes(String name, Collection<String> taken) {
        return taken.stream()
                .anyMatch(other -> Text.letters(other).equals(Text.letters(name))
                        || other.equals(name + "_text")
                        || name.equals(other + "_text"));
    }

    /** A name that the user chose, in lower case. */
    static String require(String written, String what) {
        String name = written.toLowerCase(Locale.ROOT);
        if (!name.matches("[a-z][a-z0-9]*(_[a-z0-9]+)*") || name.length() > LONGEST) {
            throw Refusals.of(
                    "%s cannot be the name of a %s.".formatted(Text.quoted(written), what),
                    "Use up to %d letters and digits, with single underscores between words, and start with a letter."
                            .formatted(LONGEST));
        }
        if (RESERVED.contains(name) || OURS.contains(name)) {
            throw Refusals.of(
                    "%s is a word that SQL or Firn keeps for itself.".formatted(name),
                    "Choose another name for the " + what + ".");
        }
        return name;
    }

    public static String singular(String plural) {
        if (plural.matches(".+[^aeiou]ies")) {
            return plural.replaceAll("ies$", "y");
        }
        return plural.matches(".+(ss|sh|ch|x|tus)es")
                ? plural.replaceAll("es$", "")
                : plural.replaceAll("(?<=.[^siu_])s$", "");
    }
}
