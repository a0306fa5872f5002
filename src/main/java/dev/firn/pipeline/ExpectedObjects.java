package dev.firn.pipeline;

import dev.firn.project.Environment;
import dev.firn.project.Migration;
import dev.firn.schema.Action;
import dev.firn.schema.Namespace;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Timeline;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.warehouse.History;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The objects that the applied migrations create and do not drop. What has gone can report nothing about itself. */
public final class ExpectedObjects {
    /** An object, as {@code schema.object}, and the file that creates it. */
    public record Expected(ObjectKind kind, Name name, String file) {
        public boolean isCheck() {
            return kind == ObjectKind.VIEW && name.last().startsWith("CHECK_");
        }

        public String cause() {
            return "%s creates it, but it is gone, or this role cannot see it.".formatted(file);
        }
    }

    private final Warehouse warehouse;
    private final List<Expected> objects = new ArrayList<>();

    /** Knows of none if the setting {@code expect_objects} is false, or if the database is ahead of the files. */
    public ExpectedObjects(Warehouse warehouse, Environment environment) {
        this.warehouse = warehouse;
        if (environment
                .placeholder("expect_objects")
                .filter("false"::equalsIgnoreCase)
                .isPresent()) {
            return;
        }
        List<SourceFile> files = SourceFile.of(environment);
        List<Migration> migrations = files.stream().map(SourceFile::migration).toList();
        History history = History.read(warehouse, environment.historyTable());
        if (!history.missingFrom(migrations).isEmpty()) {
            return;
        }
        List<Migration> pending = history.pending(migrations);
        List<SourceFile> applied = files.stream()
                .filter(file -> !pending.contains(file.migration()))
                .toList();
        Timeline.replay(
                        Schema.EMPTY,
                        applied,
                        new Namespace(warehouse.database().last(), environment.historySchema()))
                .end()
                .definitions()
                .stream()
                .filter(object -> object.kind().depth() == 3 && object.name().size() == 2 && isSure(object.born()))
                .map(object -> new Expected(
                        object.kind(), object.name(), object.born().file().fileName()))
                .filter(object -> environment.deploySettings().covers(object.name()) || object.isCheck())
                .forEach(objects::add);
    }

    private static boolean isSure(Action creation) {
        return !creation.isOutline()
                && creation.piece().snowflakeOnly().isEmpty()
                && !creation.file().branches(creation.piece());
    }

    /** Those of this kind that the session cannot find. */
    public List<Expected> missing(ObjectKind kind) {
        List<Expected> wanted =
                objects.stream().filter(object -> object.kind() == kind).toList();
        if (wanted.isEmpty()) {
            return wanted;
        }
        Set<Name> found =
                warehouse.show(kind.plural()).stream().map(Row::objectName).collect(Collectors.toSet());
        return wanted.stream().filter(object -> !found.contains(object.name())).toList();
    }

    public List<Expected> missingChecks() {
        return missing(ObjectKind.VIEW).stream().filter(Expected::isCheck).toList();
    }
}
