package dev.firn.review.model;

import dev.firn.project.Environment;
import dev.firn.project.Migration;
import dev.firn.project.Project;
import dev.firn.sql.ObjectKind;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** One state of the project as an environment sees it: its migrations, and what they build from nothing. */
public record Checkout(List<SourceFile> files, Namespace home, Timeline fromEmpty) {
    public static Checkout of(List<SourceFile> files, Namespace home) {
        return new Checkout(files, home, Timeline.replay(Catalog.EMPTY, files, home));
    }

    /** Needs no credentials and no connection. */
    public static Checkout read(Environment environment) {
        Project project = environment.project();
        return of(
                environment.migrations().stream()
                        .map(migration -> new SourceFile(project.display(migration.path()), migration))
                        .toList(),
                new Namespace(environment.database().toUpperCase(Locale.ROOT), environment.historySchema()));
    }

    /** Another state of the same project. Files that have not changed are shared, and so are parsed once. */
    public Checkout other(Project project, List<Migration> migrations) {
        return of(
                migrations.stream()
                        .map(migration -> {
                            String path = project.display(migration.path());
                            return files.stream()
                                    .filter(file -> file.path().equals(path)
                                            && file.migration().sql().equals(migration.sql())
                                            && file.migration().source().equals(migration.source()))
                                    .findFirst()
                                    .orElseGet(() -> new SourceFile(path, migration));
                        })
                        .toList(),
                home);
    }

    public Catalog objects() {
        return fromEmpty.end();
    }

    /** Whether it is a table or a view beside Flyway's history: a ledger, a work table or a check. */
    public boolean isBookkeeping(DatabaseObject object) {
        return (object.is(ObjectKind.TABLE) || object.is(ObjectKind.VIEW))
                && object.name().parent().equals(home.schema());
    }

    /** The file that Flyway takes for the same migration as this one. */
    public Optional<SourceFile> counterpart(SourceFile file) {
        return files.stream()
                .filter(own -> own.identity().equals(file.identity()))
                .min(Comparator.comparing(own -> !own.fileName().equals(file.fileName())));
    }
}
