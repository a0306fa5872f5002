package dev.firn.erase;

import dev.firn.failure.Failure;
import dev.firn.intake.Sha256;
import java.util.Locale;
import java.util.regex.Pattern;

/** Whom to erase: the value that a feed's person column has for them, as Silver shows it. */
public record Person(String column, String value) {
    /** Reads {@code COLUMN=VALUE}. The value is never repeated in a message. */
    public static Person parse(String pair) {
        int equals = pair.indexOf('=');
        String value = pair.substring(equals + 1).replaceAll("^ +| +$", "");
        if (equals < 1 || value.isEmpty() || value.equalsIgnoreCase("null")) {
            throw Failure.badInput(
                    "no-person",
                    "erase needs a column and a value.",
                    "Write them as in `firn erase customer_id=C-02`.");
        }
        return new Person(pair.substring(0, equals).strip().toLowerCase(Locale.ROOT), value);
    }

    /** An address is the same in any letter case. Two ids that differ in case may be two people. */
    boolean isAddress() {
        return value.contains("@");
    }

    /** As {@code ops.erasures} lists them. */
    Person folded() {
        return isAddress() ? new Person(column, value.toLowerCase(Locale.ROOT)) : this;
    }

    /** Finds the value in a text, unless it is only a part of a longer word. */
    Pattern mention() {
        return Pattern.compile(
                "(?<![\\p{L}\\p{N}])" + Pattern.quote(value) + "(?![\\p{L}\\p{N}])",
                isAddress() ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0);
    }

    /** What {@code ops.digest} gives. It is worked out here, since Snowflake keeps every statement's text for a year. */
    String digest(String salt) {
        return Sha256.of(salt + value);
    }
}
