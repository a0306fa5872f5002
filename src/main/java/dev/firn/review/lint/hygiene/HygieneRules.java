package dev.firn.review.lint.hygiene;

import dev.firn.review.lint.rule.Rule;
import java.util.List;

/** This family, in the order of the docs. */
public final class HygieneRules {
    public static final List<Rule> ALL = List.of(
            new CredentialInSql(),
            new DatabaseName(),
            new FlywaySplit(),
            new SyntaxError(),
            new MisnamedFile(),
            new DuplicateVersion(),
            new ReleasedMigrationChanged(),
            new InvalidReplacement(),
            new VersionOutOfOrder());

    private HygieneRules() {}
}
