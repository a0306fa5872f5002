package dev.firn.doctor;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** What the probes found. It names roles, warehouses and schemas, and never a user, an account, a secret or a row. */
public record Diagnosis(String environment, boolean passed, List<Result> probes) {
    /** How a probe ended. */
    public enum Outcome {
        HOLDS,
        DIFFERS,
        NOT_TRIED;

        @JsonValue
        public String words() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    /**
     * One probe's answer.
     *
     * @param required false where Firn works either way, or where only cost is at stake
     * @param dependents what relies on the claim
     * @param observed what happened instead, or why it was not tried
     * @param statement for an administrator to run, if the claim does not hold
     */
    public record Result(
            String id,
            Outcome outcome,
            boolean required,
            String claim,
            String dependents,
            Optional<String> observed,
            Optional<String> remedy,
            Optional<String> statement) {}

    static Diagnosis of(String environment, List<Result> results) {
        return new Diagnosis(
                environment,
                results.stream().noneMatch(result -> result.required() && result.outcome() == Outcome.DIFFERS),
                List.copyOf(results));
    }

    public boolean signedIn() {
        return probes.stream()
                .anyMatch(result -> result.id().equals(SessionProbes.SIGN_IN) && result.outcome() == Outcome.HOLDS);
    }

    public long count(Outcome outcome) {
        return probes.stream().filter(result -> result.outcome() == outcome).count();
    }

    public String json() {
        return JsonMapper.builder()
                .enable(SerializationFeature.INDENT_OUTPUT)
                .build()
                .writeValueAsString(this);
    }
}
