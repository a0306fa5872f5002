package dev.firn.pipeline.status;

import dev.firn.pipeline.ExpectedObjects;
import dev.firn.pipeline.ExpectedObjects.Expected;
import dev.firn.pipeline.LateBuild;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Quoting;
import dev.firn.warehouse.Pipes;
import dev.firn.warehouse.Row;
import java.util.ArrayList;
import java.util.List;

/** What should be there and is not: an object, a running pipe, a build, or an exported file. */
final class Absences {
    private static final List<ObjectKind> WORKING_KINDS =
            List.of(ObjectKind.TASK, ObjectKind.STREAM, ObjectKind.DYNAMIC_TABLE, ObjectKind.PIPE, ObjectKind.ALERT);

    private Absences() {}

    static void inspectObjects(Inspection inspection) {
        ExpectedObjects expected = new ExpectedObjects(inspection.warehouse(), inspection.environment());
        List<Expected> missing = new ArrayList<>(expected.missingChecks());
        WORKING_KINDS.forEach(kind -> missing.addAll(expected.missing(kind)));
        if (inspection.environment().isClone()) {
            missing.removeIf(object -> object.kind() == ObjectKind.PIPE || object.kind() == ObjectKind.ALERT);
        }
        missing.forEach(object -> inspection.report(
                "object-missing",
                object.name().display(),
                object.cause(),
                "Run %s for the SQL that puts it back.".formatted(inspection.command("drift"))));
    }

    /** A pipe that has stopped loads nothing and records no failure. */
    static void inspectPipes(Inspection inspection) {
        Pipes.states(inspection.warehouse(), inspection.environment().deploySettings())
                .forEach((pipe, state) -> {
                    if (!state.equals("RUNNING")) {
                        inspection.report(
                                "pipe-stopped",
                                pipe.display(),
                                "Its state is %s, so files in the bucket are not being loaded.".formatted(state),
                                "Resume it, or create it again if its stage has changed. `firn docs s3` has the steps.");
                    }
                });
    }

    static void inspectBuilds(Inspection inspection) {
        for (LateBuild build : LateBuild.find(inspection.warehouse(), inspection.deadlines())) {
            if (build.standing() != LateBuild.Standing.DUE) {
                inspection.report(
                        build.standing() == LateBuild.Standing.OVERDUE ? "table-overdue" : "changes-lost",
                        build.table().display(),
                        build.cause(),
                        "Run %s.".formatted(inspection.command(build.command())));
            }
        }
    }

    static void inspectExports(Inspection inspection) {
        for (Row export : inspection.warehouse().queryIfExists("select file_path, exported_at from ops.exports")) {
            String path = export.text("file_path");
            String name = path.substring(path.indexOf('/') + 1);
            // LIST takes its path as a prefix.
            if (inspection.warehouse().queryIfExists("list " + Quoting.literal(path)).stream()
                    .noneMatch(file -> file.text("name").endsWith("/" + name))) {
                inspection.report(
                        "export-missing",
                        path,
                        "It was written %s, and is no longer in its stage."
                                .formatted(inspection.ago(export.instant("exported_at"))),
                        "Run %s.".formatted(inspection.command("run")));
            }
        }
    }
}
