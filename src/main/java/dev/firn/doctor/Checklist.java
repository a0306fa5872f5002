package dev.firn.doctor;

import dev.firn.failure.Failure;
import dev.firn.warehouse.WarehouseException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs probes in the order in which they are stated. One that needs another is tried only if that one held. */
final class Checklist {
    private static final String SEND_IT = "Send the output of `firn doctor --format json` to Firn's maintainers.";

    private final Map<String, Diagnosis.Result> results = new LinkedHashMap<>();
    private final Consumer<Diagnosis.Result> progress;

    Checklist(Consumer<Diagnosis.Result> progress) {
        this.progress = progress;
    }

    /** A claim without which something fails. */
    Probe require(String id, String claim, String dependents) {
        return new Probe(id, true, claim, dependents);
    }

    /** A claim that is good to know about, and fails nothing. */
    Probe note(String id, String claim, String dependents) {
        return new Probe(id, false, claim, dependents);
    }

    boolean holds(String id) {
        Diagnosis.Result result = results.get(id);
        return result != null && result.outcome() == Diagnosis.Outcome.HOLDS;
    }

    List<Diagnosis.Result> results() {
        return List.copyOf(results.values());
    }

    /** A probe that is being stated. */
    final class Probe {
        private final String id;
        private final boolean required;
        private final String claim;
        private final String dependents;
        private final List<String> needs = new ArrayList<>();
        private Optional<String> remedy = Optional.empty();
        private Optional<String> statement = Optional.empty();

        private Probe(String id, boolean required, String claim, String dependents) {
            this.id = id;
            this.required = required;
            this.claim = claim;
            this.dependents = dependents;
        }

        Probe after(String... ids) {
            needs.addAll(List.of(ids));
            return this;
        }

        Probe otherwise(String advice) {
            remedy = Optional.of(advice);
            return this;
        }

        Probe mendedBy(String sql) {
            statement = Optional.of(sql);
            return this;
        }

        /** A statement that the warehouse refuses is a difference. A lost connection ends the whole check. */
        void tryBy(Supplier<Answer> trial) {
            Answer answer = needs.stream()
                    .filter(need -> !holds(need))
                    .findFirst()
                    .map(need -> Answer.notTried("It needs " + need + " to hold."))
                    .orElseGet(() -> attempt(trial));
            boolean differs = answer.outcome() == Diagnosis.Outcome.DIFFERS;
            Diagnosis.Result result = new Diagnosis.Result(
                    id,
                    answer.outcome(),
                    required,
                    claim,
                    dependents,
                    answer.observed(),
                    remedy.or(() -> Optional.of(SEND_IT).filter(text -> statement.isEmpty()))
                            .filter(text -> differs),
                    statement.filter(sql -> differs));
            results.put(id, result);
            progress.accept(result);
        }

        private static Answer attempt(Supplier<Answer> trial) {
            try {
                return trial.get();
            } catch (WarehouseException refused) {
                if (refused.isConnectionFailure()) {
                    throw refused;
                }
                return Answer.differs(
                        String.valueOf(refused.getMessage()).strip().replaceAll("\\s+", " "));
            } catch (Failure unfinished) {
                return Answer.differs(unfinished.account().reason());
            }
        }
    }
}
