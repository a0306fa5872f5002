package dev.firn.cli.review;

import dev.firn.project.Environment;
import dev.firn.review.base.Base;
import dev.firn.review.base.Throwaway;
import dev.firn.review.plan.Planner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "plan",
        description = "Show what a deploy would do, step by step. Changes nothing.",
        footer = {"  firn plan --base origin/main", "  firn plan --env prod --format markdown --output plan.md"})
final class PlanCommand extends ReviewCommand {
    @Option(
            names = "--base",
            paramLabel = "GIT_REF",
            description = "Compare with this branch, and connect to nothing. Default: the environment's live history.")
    private @Nullable String ref;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text, markdown, json or html. Default: text.")
    private ReportFormat format = ReportFormat.TEXT;

    @Override
    protected Result review(Throwaway scratch) {
        Environment environment = environment();
        Base base = ref == null ? Base.asFound(environment, scratch) : Base.atRef(environment, ref, scratch);
        return Result.of(Planner.plan(environment, base), format);
    }

    @Override
    protected String failure(String message) {
        return format.failure("Plan", message);
    }
}
