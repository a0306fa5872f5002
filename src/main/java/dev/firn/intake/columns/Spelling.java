package dev.firn.intake.columns;

import java.util.Arrays;

/** Tells whether a header may have been meant as a column's name. */
public final class Spelling {
    private Spelling() {}

    /** A slip or two, a longer name that holds this one, or an abbreviation such as qty. */
    static boolean isNear(String written, String wanted) {
        if (written.length() < 3) {
            return written.equals("id") && wanted.endsWith(written);
        }
        int distance = distance(written, wanted);
        boolean abbreviates = distance == wanted.length() - written.length()
                && (written.charAt(0) == wanted.charAt(0) || wanted.endsWith(written));
        return distance <= (wanted.length() < 5 ? 1 : 2) || written.contains(wanted) || abbreviates;
    }

    /** The Levenshtein distance. */
    public static int distance(String first, String second) {
        int[] costs = new int[second.length() + 1];
        Arrays.setAll(costs, index -> index);
        for (int row = 1; row <= first.length(); row++) {
            int diagonal = costs[0];
            costs[0] = row;
            for (int column = 1; column <= second.length(); column++) {
                int replaced = diagonal + (first.charAt(row - 1) == second.charAt(column - 1) ? 0 : 1);
                diagonal = costs[column];
                costs[column] = Math.min(replaced, 1 + Math.min(costs[column], costs[column - 1]));
            }
        }
        return costs[second.length()];
    }
}
