package dev.firn.benchmark;

import java.util.Locale;

/** Prints a Markdown table, a row as soon as it is known. */
final class Report {
    private Report() {}

    static void start() {
        System.out.println("| Measure | Measured | Result | Target | Met |\n|---|---|---|---|---|");
    }

    static void ratio(String measure, double seconds, double against, double most) {
        row(
                measure,
                times(seconds, against),
                format("%.2f×", seconds / against),
                format("%s×", most),
                seconds / against <= most);
    }

    /** A ratio that is reported and has no target. */
    static void ratio(String measure, double seconds, double against) {
        fact(measure, times(seconds, against), format("%.2f×", seconds / against));
    }

    static void row(String measure, String measured, String result, String target, boolean met) {
        System.out.println(
                format("| %s | %s | %s | %s | %s |", measure, measured, result, target, met ? "yes" : "**no**"));
    }

    static void fact(String measure, String measured, String result) {
        System.out.println(format("| %s | %s | %s | | |", measure, measured, result));
    }

    private static String times(double seconds, double against) {
        return time(seconds) + " against " + time(against);
    }

    static String time(double seconds) {
        return format(seconds < 10 ? "%.2f s" : "%.1f s", seconds);
    }

    @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are not on the class path.
    static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
