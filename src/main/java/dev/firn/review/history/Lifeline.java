package dev.firn.review.history;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * One object or column, under each name that it has had. One that is dropped and created again goes on.
 *
 * @param <N> the type of a name
 */
public final class Lifeline<N> {
    private final List<N> names = new ArrayList<>();
    private final List<HistoryEvent> events = new ArrayList<>();

    private Lifeline(N name) {
        names.add(name);
    }

    /** Its latest. */
    public N name() {
        return names.get(names.size() - 1);
    }

    public List<N> formerNames() {
        return names.stream().filter(name -> !name.equals(name())).distinct().toList();
    }

    /** Oldest first. */
    public List<HistoryEvent> events() {
        return Collections.unmodifiableList(events);
    }

    /** In the order of the deploy. */
    void add(HistoryEvent event) {
        events.add(event);
    }

    /** After the last event that is no later, since a repeatable's edits have no order but that of their commits. */
    void insert(HistoryEvent event) {
        int index = events.size();
        while (index > 0
                && events.get(index - 1).revision().order() > event.revision().order()) {
            index--;
        }
        events.add(index, event);
    }

    /**
     * The lifelines of one set of names.
     *
     * @param <N> the type of a name
     */
    static final class Index<N> {
        private final List<Lifeline<N>> all = new ArrayList<>();
        private final Map<N, Lifeline<N>> holders = new HashMap<>();

        /** Of what has the name now. It starts here if nothing does. */
        Lifeline<N> at(N name) {
            return holders.computeIfAbsent(name, unknown -> {
                Lifeline<N> line = new Lifeline<>(name);
                all.add(line);
                return line;
            });
        }

        /** All at once, as in a swap. */
        void rename(Map<N, N> moves) {
            Map<N, Lifeline<N>> moved = new HashMap<>();
            moves.forEach((from, to) -> moved.put(to, at(from)));
            holders.keySet().removeAll(moves.keySet());
            moved.forEach((name, line) -> line.names.add(name));
            holders.putAll(moved);
        }

        boolean holdsItsName(Lifeline<N> line) {
            return line.equals(holders.get(line.name()));
        }

        /** Those that ever had such a name. The one that has it now comes first, and then the newest. */
        List<Lifeline<N>> named(Predicate<N> wanted) {
            List<Lifeline<N>> found = new ArrayList<>(all.stream()
                    .filter(line -> line.names.stream().anyMatch(wanted))
                    .toList());
            Collections.reverse(found);
            found.sort(Comparator.comparing(line -> !(holdsItsName(line) && wanted.test(line.name()))));
            return found;
        }
    }
}
