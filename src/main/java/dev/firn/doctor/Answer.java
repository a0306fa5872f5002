package dev.firn.doctor;

import java.util.Optional;

/** What one trial saw. */
record Answer(Diagnosis.Outcome outcome, Optional<String> observed) {
    static final Answer HOLDS = new Answer(Diagnosis.Outcome.HOLDS, Optional.empty());

    static Answer differs(String observed) {
        return new Answer(Diagnosis.Outcome.DIFFERS, Optional.of(observed));
    }

    static Answer notTried(String reason) {
        return new Answer(Diagnosis.Outcome.NOT_TRIED, Optional.of(reason));
    }

    static Answer holdsIf(boolean holds, String otherwise) {
        return holds ? HOLDS : differs(otherwise);
    }

    static Answer expecting(String expected, String found) {
        return holdsIf(expected.equals(found), "Expected " + expected + " and found " + found + ".");
    }
}
