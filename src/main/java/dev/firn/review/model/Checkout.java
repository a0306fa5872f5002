package dev.firn.review.model;

import dev.firn.project.Environment;
import dev.firn.project.Migration;
import dev.firn.project.Project;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Namespace;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Timeline;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** One state of the project as an environment sees it: its migrations, and what they build from nothing. */
public record Checkout(List<SourceFile> files, Namespace home, Setup setup, Timeline fromEmpty) {
    /** The placeholder from which the engine takes its database, if the connection names none. */
    public static final String DATABASE = "database";

    public static Checkout of(List<SourceFile> files, Namespace home, Setup setup) {
        return new Checkout(files, home, setup, Timeline.replay(Schema.EMPTY, files, home));
    }

    /** Needs no credentials and no connection. */
    public static Checkout read(Environment environment) {
        List<SourceFile> files = SourceFile.of(environment);
        return of(files, Namespace.of(environment, files), Setup.of(environment));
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
                home,
                setup.in(project));
    }

    /** For the engine: where the configuration names no database, the one that the migrations show to be the project's. */
    public Environment located(Environment environment) {
        return environment.database().isEmpty()
                        && !home.database().isEmpty()
                        && environment.placeholder(DATABASE).isEmpty()
                ? environment.withPlaceholder(DATABASE, home.database())
                : environment;
    }

    public Schema objects() {
        return fromEmpty.end();
    }

    /** Whether it is a table or a view beside Flyway's history: a ledger, a work table or a check. */
    public boolean isBookkeeping(DatabaseObject object) {
        return setup.followsLayout()
                && (object.is(ObjectKind.TABLE) || object.is(ObjectKind.VIEW))
                && object.name().parent().equals(home.schema());
    }

    /** The same, in a project that takes feeds, whether or not it has one yet. */
    public boolean isBookkeepingOfFeeds(DatabaseObject object) {
        return isBookkeeping(object) && objects().has(Id.relation(Name.of("OPS", "FEEDS")));
    }

    /** The file that Flyway takes for the same migration as this one. */
    public Optional<SourceFile> counterpart(SourceFile file) {
        return files.stream()
                .filter(own -> own.identity().equals(file.identity()))
                .min(Comparator.comparing(own -> !own.fileName().equals(file.fileName())));
    }
}
