package dev.firn.review.rehearsal;

import dev.firn.deploy.DeployLog;
import dev.firn.pipeline.RunReport;
import dev.firn.project.Environment;
import dev.firn.review.model.Change;
import dev.firn.schema.Id;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The step of a rehearsal that works on the work tree as deployed to an empty database. */
record NewDatabaseStep(Environment environment, Change change, Baseline baseline, Observations observed) {
    void compareSchemas(Arrangement built, Arrangement upgraded, SetAside setAside) {
        Predicate<Id> isLeftOut =
                id -> setAside.isSetAside(id) || baseline.changedByRunning().contains(id);
        // A deploy extends its own tables when it first needs to, and one with nothing pending does not.
        List<Id> ofDeploys = DeployLog.ownTables(environment.historySchema()).stream()
                .map(Id::relation)
                .toList();
        upgraded.definitionsApartFrom(built, isLeftOut.or(ofDeploys::contains))
                .forEach(difference -> observed.faults().add("schema", difference));
        observed.differences().addAll(built.grantsApartFrom(upgraded, isLeftOut));
        observed.done().add("Compared the upgraded schema with one built from empty.");
    }

    /** Gives it every row that the upgraded one had. Returns the steps that failed. */
    List<RunReport.Step> replay(Sandbox fresh, List<InputTable> inputs, MadeUpTrial trial) {
        fresh.deliver(inputs, input -> MadeUpRecords.existing(input, ComparedLiterals.in(change.base())));
        List<RunReport.Step> failures = new ArrayList<>();
        Deliveries files = baseline.survey().deliveries();
        for (var batch : List.of(files.merged(), files.waiting(), files.later())) {
            fresh.load(batch);
            failures.addAll(fresh.run());
        }
        if (baseline.makesUpRows) {
            failures.addAll(trial.play(fresh.warehouse(), inputs, change.base().objects())
                    .failures());
            failures.addAll(fresh.run());
        }
        return failures;
    }
}
