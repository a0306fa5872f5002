package dev.firn.deploy;

import dev.firn.project.Migration;
import dev.firn.schema.Id;
import dev.firn.schema.Namespace;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Timeline;
import dev.firn.schema.Usage;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.warehouse.LockRow;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.flywaydb.core.api.MigrationVersion;

/** Tells whether a migration made an object. A version below a baseline did not run, and so made nothing. */
final class Provenance {
    /** How long after its last statement a migration may be recorded. */
    private static final Duration RECORDING = Duration.ofMinutes(1);

    private final Namespace home;
    private final List<Row> runs;
    private final Optional<Instant> historyCreated;
    private final Optional<Instant> unfinishedSince;
    private final Set<Object> known;
    private final Set<Id> made = new HashSet<>();

    Provenance(Warehouse warehouse, Name history, List<SourceFile> files, List<Migration> pending, Namespace home) {
        this.home = home;
        this.runs = warehouse.queryIfExists("""
                select "version", "description", "installed_on", "execution_time" from %s
                where "type" <> 'DELETE' and "type" not like '%%BASELINE' order by "installed_rank"\
                """.formatted(history.sql()));
        this.historyCreated = StatefulObject.list(warehouse, home.database(), ObjectKind.TABLE).stream()
                .filter(table -> table.name().tail(2).equals(history))
                .map(StatefulObject::created)
                .findFirst();
        this.unfinishedSince = LockRow.read(warehouse, history.parent()).flatMap(LockRow::unfinishedSince);
        this.known = files.stream()
                .filter(file -> !pending.contains(file.migration()))
                .map(SourceFile::identity)
                .collect(Collectors.toSet());
        Set<Object> ran = runs.stream().map(Provenance::identity).collect(Collectors.toSet());
        List<SourceFile> applied =
                files.stream().filter(file -> ran.contains(file.identity())).toList();
        // What an edited repeatable says now is not what it ran. In a clone there is nothing better to go by.
        Schema built = replay(applied.stream()
                .filter(file -> isClone() || !pending.contains(file.migration()))
                .toList());
        built.objects().forEach(object -> made.add(object.id()));
        Schema code = replay(applied);
        code.definitions().forEach(object -> made.addAll(code.usage(object).ids(Usage.Access.CREATE)));
    }

    /** IF NOT EXISTS passes over what is there, so a file can name an object that is older than the history. */
    boolean isByMigration(StatefulObject object) {
        Instant created = object.created();
        if (!isClone() && historyCreated.map(created::isBefore).orElse(true)) {
            return false;
        }
        return made.contains(home.id(object.kind(), object.name()))
                || isFromUnknownText(created)
                || unfinishedSince.filter(created::isAfter).isPresent();
    }

    /** What an edited or deleted repeatable said is not known, but the history tells when it ran. */
    private boolean isFromUnknownText(Instant created) {
        return IntStream.range(0, runs.size())
                .filter(run -> !known.contains(identity(runs.get(run))))
                .filter(run -> run == 0 || !created.isBefore(end(run - 1)))
                .anyMatch(run -> !created.isAfter(end(run))
                        && created.isAfter(end(run).minusMillis(runs.get(run).number("execution_time"))
                                .minus(RECORDING)));
    }

    /** Everything in a clone is as old as the clone, and the rows of its history are older. */
    private boolean isClone() {
        return !runs.isEmpty() && historyCreated.filter(end(0)::isBefore).isPresent();
    }

    private Instant end(int run) {
        return runs.get(run).instant("installed_on");
    }

    private Schema replay(List<SourceFile> files) {
        return Timeline.replay(Schema.EMPTY, files, home).end();
    }

    private static Object identity(Row run) {
        return run.optionalText("version")
                .<Object>map(MigrationVersion::fromVersion)
                .orElseGet(() -> run.optionalText("description").orElse(""));
    }
}
