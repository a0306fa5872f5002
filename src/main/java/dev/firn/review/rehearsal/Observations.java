package dev.firn.review.rehearsal;

import java.util.ArrayList;
import java.util.List;

/**
 * What the steps of one rehearsal have found so far. Each adds to these lists.
 *
 * @param differences from the base, which the change must declare
 * @param done a sentence for each step that ran
 */
record Observations(Faults faults, List<Difference> differences, List<String> done, List<String> notChecked) {
    Observations(Faults faults) {
        this(faults, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }
}
