package dev.firn.review.rehearsal;

import dev.firn.deploy.Deployer;
import dev.firn.intake.Progress;
import dev.firn.intake.check.LoadRequest;
import dev.firn.intake.profile.Profiles;
import dev.firn.pipeline.Correction;
import dev.firn.pipeline.Corrections;
import dev.firn.pipeline.RunReport;
import dev.firn.pipeline.Runner;
import dev.firn.pipeline.Samples.Sample;
import dev.firn.pipeline.Verification;
import dev.firn.pipeline.Verifier;
import dev.firn.pipeline.load.FeedLoader;
import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.project.ProjectException;
import dev.firn.warehouse.Warehouse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A throwaway local warehouse, and one state of the project to use on it. */
final class Sandbox implements AutoCloseable {
    private final Environment environment;
    private final Warehouse warehouse;
    private final Map<String, String> stagedNames = new HashMap<>();

    Sandbox(Project project, String environmentName, Path folder) {
        this.environment = project.workingIn(folder)
                .withVariables(Map.of())
                .environment(environmentName)
                .withPlaceholder("roots", "started");
        if (environment
                .stateFolder()
                .filter(state ->
                        state.normalize().startsWith(environment.project().workingFolder()))
                .isEmpty()) {
            throw new ProjectException(
                    "invalid-environment",
                    "a rehearsal needs throwaway warehouses, and the url in %s leads out of the project."
                            .formatted(environment.fileName()),
                    "Use an environment with a url like jdbc:snowflake:local:.firn.");
        }
        this.warehouse = Warehouse.connect(environment);
    }

    Warehouse warehouse() {
        return warehouse;
    }

    /** The file behind each staged name that a load in this sandbox has made up. */
    Map<String, String> stagedNames() {
        return stagedNames;
    }

    void deploy() {
        new Deployer(environment, line -> {}).migrate();
    }

    void load(List<Sample> samples) {
        Map<String, List<Path>> byFeed = new LinkedHashMap<>();
        samples.forEach(sample ->
                byFeed.computeIfAbsent(sample.feed(), feed -> new ArrayList<>()).add(sample.path()));
        byFeed.forEach((feed, files) -> new FeedLoader(warehouse, Progress.NONE)
                        .load(
                                feed,
                                files,
                                LoadRequest.of(
                                        Profiles.ofProject(environment.project().root()), feed),
                                false)
                        .files()
                        .stream()
                        .filter(file -> file.rows() > 0)
                        .forEach(file -> stagedNames.put(
                                file.sourceFile(), String.valueOf(file.file().getFileName()))));
    }

    /** Runs every graph and refreshes every dynamic table, and returns the steps that failed. */
    List<RunReport.Step> run() {
        return new Runner(warehouse, environment)
                .run(List.of(), step -> {}).steps().stream()
                        .filter(RunReport.Step::failed)
                        .toList();
    }

    Verification verify() {
        return new Verifier(warehouse, environment).verify();
    }

    Correction reprocess() {
        return new Corrections(warehouse, environment).reprocess(false);
    }

    @Override
    public void close() {
        warehouse.close();
    }
}
