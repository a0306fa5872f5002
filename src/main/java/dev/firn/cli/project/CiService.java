package dev.firn.cli.project;

import dev.firn.failure.Failure;
import java.util.Locale;
import java.util.stream.Stream;

/** Where a project's pipeline runs. */
enum CiService {
    GITLAB(".gitlab-ci.yml"),
    GITHUB(".github/workflows/firn.yml");

    private final String path;

    CiService(String path) {
        this.path = path;
    }

    static CiService named(String word) {
        return Stream.of(values())
                .filter(service -> service.word().equals(word))
                .findFirst()
                .orElseThrow(() -> Failure.badInput(
                        "usage", "this Firn writes no pipeline for '%s'.".formatted(word), "Choose one with --ci."));
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Of the pipeline's file in a project. */
    String path() {
        return path;
    }
}
