package dev.firn.failure;

import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps secrets out of what is printed: those that any URL holds, and the values of placeholders that are secret. */
public final class Secrets {
    private static final String MASK = "***";

    /** A shorter value could not be told from the words around it. */
    private static final int SHORTEST = 6;

    private static final Pattern SECRET_NAME = Pattern.compile(
            "(?i)(^|[_.-])(password|passwd|passphrase|pwd|secret|token|credentials?|(api|access|private|secret)_?key|webhook(_url)?)$");

    private static final Pattern URL = Pattern.compile("(?<=\\w)://[^\\s'\"<>\\\\]+");

    /** A password may hold any mark, so it runs to the last {@code @}. A port is none. A user alone may be a token. */
    private static final Pattern USER_INFO =
            Pattern.compile("(://[^/:]*:)(?![0-9]+[/?;]).+(?=@)|(://)[^/:@?]{16,}(?=@)|(:thin:\\w+/).+(?=@)");

    private static final Pattern PARAMETER = Pattern.compile(
            "(?i)((?:^|[?&;#])[\\w.-]{0,40}(?:pass|pwd|secret|token|key|sig|credential|auth|code|jwt|sas)[\\w.-]{0,40}=)[^&;]+");

    /** Each value, with what stands for it. Longest first, since one may hold another. */
    private static final Map<String, String> KNOWN = new ConcurrentSkipListMap<>(
            Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    private Secrets() {}

    /** From now on this process hides whatever is secret in these values, wherever a migration has pasted them. */
    public static void learn(Map<String, String> placeholders) {
        placeholders.forEach((name, value) -> {
            String shown = SECRET_NAME.matcher(name).find() ? MASK : masked(value);
            if (value.length() >= SHORTEST && !shown.equals(value)) {
                KNOWN.put(value, shown);
            }
        });
    }

    public static String hide(String text) {
        String shown = text;
        for (Map.Entry<String, String> secret : KNOWN.entrySet()) {
            shown = shown.replace(secret.getKey(), secret.getValue());
        }
        return shown.contains("://")
                ? URL.matcher(shown).replaceAll(url -> Matcher.quoteReplacement(masked(url.group())))
                : shown;
    }

    private static String masked(String address) {
        return PARAMETER
                .matcher(USER_INFO.matcher(address).replaceAll("$1$2$3" + MASK))
                .replaceAll("$1" + MASK);
    }
}
