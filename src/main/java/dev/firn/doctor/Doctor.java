package dev.firn.doctor;

import dev.firn.project.Environment;
import dev.firn.project.Migration;
import dev.firn.sql.ObjectKind;
import dev.firn.warehouse.History;
import java.util.List;
import java.util.function.Consumer;

/** Checks an environment, as the role that deploys to it. It changes nothing outside a schema that it removes. */
public final class Doctor {
    private Doctor() {}

    /** Progress is told of each probe as it ends. */
    public static Diagnosis examine(
            Environment environment, Consumer<Diagnosis.Result> progress, Consumer<String> warnings) {
        Needs needs = new Needs(environment);
        List<Migration> files = needs.migrations();
        try (Bench bench = new Bench(environment, warnings)) {
            Checklist list = new Checklist(result -> {
                bench.stopIfInterrupted();
                progress.accept(result);
            });
            SessionProbes.run(list, bench, warnings);
            boolean canRead = list.holds(SessionProbes.DATABASE) && list.holds(SessionProbes.WAREHOUSE);
            List<Migration> pending = canRead
                    ? History.read(bench.warehouse(), environment.historyTable())
                            .pending(files)
                    : files;
            new PrivilegeProbes(list, bench, needs, pending).run();
            SettingProbes.run(list, bench, needs);
            FeatureProbes.run(list, bench, needs);
            StatementProbes.run(list, bench);
            FileProbes.run(list, bench);
            if (needs.creating(ObjectKind.TASK).findAny().isPresent()) {
                new TaskProbes(list, bench).run();
            }
            return Diagnosis.of(environment.name(), list.results());
        }
    }
}
