package dev.firn.intake;

import java.text.Normalizer;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tidies the text of cells, and shows it safely in messages. */
public final class Text {
    private static final int SHOWN_CHARACTERS = 60;
    private static final int SHOWN_ITEMS = 20;

    private static final Pattern NOT_A_WORD = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+");
    private static final Pattern WORD_START = Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})");

    private Text() {}

    /** What is left of a name without its case, spacing and punctuation. */
    public static String letters(String name) {
        return NOT_A_WORD
                .matcher(Normalizer.normalize(name, Normalizer.Form.NFKC))
                .replaceAll("")
                .toLowerCase(Locale.ROOT);
    }

    /** The words of a name, in lower case: orderID and Order-ID both have two. */
    public static List<String> words(String name) {
        return NOT_A_WORD
                .splitAsStream(WORD_START.matcher(name).replaceAll(" ").toLowerCase(Locale.ROOT))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    /** Whether the text is this word, in any case. A star in the word stands for any text, and alone for any but none. */
    public static boolean fits(String text, String word) {
        if (text.isEmpty() || word.indexOf('*') < 0) {
            return text.equalsIgnoreCase(word);
        }
        String rest = text.toLowerCase(Locale.ROOT);
        String[] parts = word.toLowerCase(Locale.ROOT).split("\\*", -1);
        int at = rest.startsWith(parts[0]) ? parts[0].length() : -1;
        for (int part = 1; part < parts.length - 1 && at >= 0; part++) {
            int found = rest.indexOf(parts[part], at);
            at = found < 0 ? -1 : found + parts[part].length();
        }
        return at >= 0 && rest.substring(at).endsWith(parts[parts.length - 1]);
    }

    /** An argument as it has to be typed into a shell. */
    public static String shellWord(String argument) {
        return argument.matches("[A-Za-z0-9_./+-]+")
                ? argument
                : "'" + printable(argument).replace("'", "'\\''") + "'";
    }

    /** The text without padding, with plain spaces and line feeds, and with its accents composed. */
    public static String tidy(String raw) {
        int start = 0;
        int end = raw.length();
        while (start < end && isPadding(raw.charAt(start))) {
            start++;
        }
        while (end > start && isPadding(raw.charAt(end - 1))) {
            end--;
        }
        String text = raw.substring(start, end);
        for (int index = 0; index < text.length(); index++) {
            if (text.charAt(index) == '\r' || text.charAt(index) > '~') {
                String plain = text.replace("\r\n", "\n")
                        .replace('\r', '\n')
                        .replace('\u00a0', ' ')
                        .replace('\u202f', ' ');
                return Normalizer.normalize(plain, Normalizer.Form.NFC);
            }
        }
        return text;
    }

    private static boolean isPadding(char character) {
        if (character > ' ' && character <= '~') {
            return false;
        }
        // NUL pads fixed-width exports, and old Windows programs end a file with 0x1a.
        return Character.isWhitespace(character)
                || Character.isSpaceChar(character)
                || character == 0
                || character == 0x1a
                || character == 0x200b
                || character == 0xfeff;
    }

    /** Whether tidy text stands for no value. */
    public static boolean isAbsent(String text) {
        return text.isEmpty() || text.equalsIgnoreCase("null");
    }

    /** The text with ASCII in place of full-width forms, typographic minus signs and apostrophes, and thin spaces. */
    public static String narrow(String text) {
        char[] characters = text.toCharArray();
        for (int index = 0; index < characters.length; index++) {
            char character = characters[index];
            if (character >= 0xff01 && character <= 0xff5e) {
                characters[index] = (char) (character - 0xfee0);
            } else if (character == 0x2212 || character == 0x2013) {
                characters[index] = '-';
            } else if (character == 0x2019) {
                characters[index] = '\'';
            } else if (character > '~' && Character.isSpaceChar(character)) {
                characters[index] = ' ';
            }
        }
        return new String(characters);
    }

    /** The text with no character that a terminal would obey. */
    public static String printable(String text) {
        if (text.chars().noneMatch(Character::isISOControl)) {
            return text;
        }
        return text.codePoints()
                .mapToObj(point -> Character.isISOControl(point)
                        ? String.format(Locale.ROOT, "\\x%02x", point)
                        : Character.toString(point))
                .collect(Collectors.joining());
    }

    /** A value from a file, as a message shows it. */
    public static String quoted(String value) {
        boolean fits = value.codePointCount(0, value.length()) <= SHOWN_CHARACTERS;
        String shown = fits ? value : value.substring(0, value.offsetByCodePoints(0, SHOWN_CHARACTERS)) + "...";
        return "'" + printable(shown) + "'";
    }

    /** The items with commas between them, cut short if there are many. */
    public static String list(List<String> items) {
        if (items.size() <= SHOWN_ITEMS) {
            return String.join(", ", items);
        }
        return String.join(", ", items.subList(0, SHOWN_ITEMS)) + " and " + (items.size() - SHOWN_ITEMS) + " more";
    }

    /** Values from a file, as a message lists them. */
    public static String quotedList(Collection<String> values) {
        return list(values.stream().map(Text::quoted).toList());
    }

    /** Such as "1 row" and "1,200 rows". */
    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }
}
