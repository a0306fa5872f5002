package dev.firn.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.deploy.TaskSteps.Action;
import dev.firn.deploy.TaskSteps.Orphan;
import dev.firn.deploy.TaskSteps.Outcome;
import dev.firn.deploy.TaskSteps.Step;
import dev.firn.sql.Name;
import dev.firn.warehouse.Task;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TaskStepsTest {
    private static final Task ROOT = task("root");
    private static final Task LEFT = task("left", "root");
    private static final Task RIGHT = task("right", "root");
    private static final Task JOIN = task("join", "left", "right");
    private static final List<Task> DIAMOND = List.of(JOIN, LEFT, RIGHT, ROOT);

    @Test
    void newGraphStartsFinalizerFirstAndRootLast() {
        List<Task> created = List.of(ROOT, LEFT, finalizer("tidy", "root"), RIGHT, JOIN).stream()
                .map(TaskStepsTest::replaced)
                .toList();

        assertThat(text(TaskSteps.after(List.of(), created, true, false).steps()))
                .containsExactly("resume tidy", "resume join", "resume left", "resume right", "resume root");
    }

    @Test
    void unchangedChildrenCostNoStep() {
        assertThat(text(TaskSteps.before(DIAMOND))).containsExactly("suspend root");
        assertThat(text(after(DIAMOND, JOIN, LEFT, RIGHT, ROOT.withStarted(false))
                        .steps()))
                .containsExactly("resume root");
    }

    @Test
    void pausedTasksStayPausedEvenWhenReplacedOrStartedByAMigration() {
        List<Task> before = List.of(ROOT, LEFT.withStarted(false), RIGHT.withStarted(false));

        assertThat(text(after(before, ROOT, replaced(LEFT), RIGHT).steps()))
                .containsExactly("suspend root", "suspend right", "resume root");
    }

    @Test
    void rootThatFailedRestartsOnlyWhenSomethingWasApplied() {
        List<Task> tasks = List.of(suspended(ROOT, "SUSPENDED_DUE_TO_ERRORS"));

        assertThat(text(TaskSteps.after(tasks, tasks, true, false).steps())).containsExactly("resume root");
        assertThat(TaskSteps.after(tasks, tasks, false, false).steps()).isEmpty();
    }

    @Test
    void keptRootsAreHeldWhileTheirChildrenStart() {
        Outcome outcome = TaskSteps.after(List.of(), List.of(replaced(ROOT), replaced(LEFT)), true, true);

        assertThat(text(outcome.steps())).containsExactly("resume left");
        assertThat(outcome.held()).containsExactly(ROOT.name());
    }

    @Test
    void childOrFinalizerWithoutItsParentIsAnOrphan() {
        Task tidy = finalizer("tidy", "root");

        assertThat(after(List.of(ROOT, LEFT, tidy), replaced(ROOT), cutLoose(LEFT), cutLoose(tidy))
                        .orphans())
                .containsExactly(
                        new Orphan(LEFT.name(), List.of(ROOT.name())), new Orphan(tidy.name(), List.of(ROOT.name())));
    }

    @Test
    void taskCreatedAndCutLooseInOneDeployIsAnOrphan() {
        assertThat(after(List.of(), cutLoose(LEFT)).orphans()).containsExactly(new Orphan(LEFT.name(), List.of()));
    }

    @Test
    void oldConditionDoesNotTurnAnOrphanIntoATriggeredTask() {
        Task child = withCondition(LEFT, "system$stream_has_data('s')");
        Task accident = withCondition(cutLoose(LEFT), "system$stream_has_data('s')");
        Task promoted = withCondition(cutLoose(LEFT), "system$stream_has_data('other')");

        assertThat(after(List.of(ROOT, child), accident).orphans()).hasSize(1);
        assertThat(after(List.of(ROOT, child), promoted).orphans()).isEmpty();
    }

    @Test
    void oneOfTwoParentsMayBeDroppedButNotLostToAReplacement() {
        Task narrowed = task("join", "right");

        assertThat(after(DIAMOND, ROOT, RIGHT, narrowed).orphans()).isEmpty();
        assertThat(after(DIAMOND, ROOT, replaced(LEFT), RIGHT, narrowed).orphans())
                .containsExactly(new Orphan(JOIN.name(), List.of(LEFT.name())));
    }

    @Test
    void taskThatOnlyRunsOnDemandIsNeverResumedUntilItGetsASchedule() {
        Task onDemand = replaced(cutLoose(ROOT));

        assertThat(after(List.of(), onDemand).steps()).isEmpty();
        assertThat(after(List.of(), onDemand).notes())
                .singleElement()
                .asString()
                .contains("only EXECUTE TASK");
        assertThat(text(after(List.of(onDemand), replaced(ROOT)).steps())).containsExactly("resume root");
    }

    @Test
    void membersOfAGraphObjectAreLeftAloneWithANote() {
        Task member = new Task(
                name("preview"),
                "1",
                true,
                Optional.empty(),
                List.of(),
                Optional.empty(),
                ROOT.schedule(),
                Optional.empty(),
                true);

        assertThat(TaskSteps.before(List.of(member))).isEmpty();
        assertThat(after(List.of(), member.withStarted(false)).steps()).isEmpty();
        assertThat(after(List.of(), member).notes()).singleElement().asString().contains("TASK GRAPH");
    }

    @Test
    void cycleEndsInAResumeThatSnowflakeCanRefuse() {
        Outcome outcome = after(List.of(), replaced(ROOT), replaced(task("a", "root", "b")), replaced(task("b", "a")));

        assertThat(text(outcome.steps())).hasSize(3).endsWith("resume root");
    }

    @Test
    void randomGraphsEndAsIntendedWithoutTouchingARunningGraph() {
        for (int seed = 0; seed < 500; seed++) {
            Random random = new Random(seed);
            Map<Name, Name> rootOf = new HashMap<>();
            List<Task> all = randomGraphs(random, rootOf);
            List<Task> before = new ArrayList<>();
            List<Task> after = new ArrayList<>();
            Map<Name, Boolean> intended = new HashMap<>();
            for (Task task : all) {
                boolean isNew = random.nextInt(4) == 0;
                boolean paused = !isNew && random.nextInt(4) == 0;
                if (!isNew) {
                    before.add(task.withStarted(!paused));
                }
                intended.put(task.name(), !paused);
                after.add(task.withStarted(random.nextBoolean()));
            }
            Collections.shuffle(after, random);

            Map<Name, Boolean> started = new HashMap<>();
            after.forEach(task -> started.put(task.name(), task.started()));
            List<Name> resumed = new ArrayList<>();
            for (Step step : TaskSteps.after(before, after, true, false).steps()) {
                Name root = rootOf.get(step.task());
                boolean resumes = step.action() == Action.RESUME;
                assertThat(root.equals(step.task()) || !started.get(root))
                        .as("seed %d: %s under a running root", seed, step)
                        .isTrue();
                assertThat(started.put(step.task(), resumes))
                        .as("seed %d: needless %s", seed, step)
                        .isNotEqualTo(resumes);
                if (resumes) {
                    List<Name> parents = TaskSteps.byName(all).get(step.task()).parents();
                    assertThat(parents).as("seed %d: parents of %s", seed, step).noneMatch(resumed::contains);
                    resumed.add(step.task());
                }
            }
            assertThat(started).as("seed %d", seed).isEqualTo(intended);
        }
    }

    private static List<Task> randomGraphs(Random random, Map<Name, Name> rootOf) {
        List<Task> tasks = new ArrayList<>();
        for (int graph = random.nextInt(3); graph >= 0; graph--) {
            List<String> members = new ArrayList<>();
            for (int count = 1 + random.nextInt(8); count > 0; count--) {
                String name = "t" + random.nextInt(1000) + "_" + tasks.size();
                String[] parents = members.isEmpty()
                        ? new String[0]
                        : random.ints(3, 0, members.size())
                                .distinct()
                                .mapToObj(members::get)
                                .toArray(String[]::new);
                boolean finalizes = count == 1 && !members.isEmpty() && random.nextBoolean();
                tasks.add(finalizes ? finalizer(name, members.get(0)) : task(name, parents));
                members.add(name);
                rootOf.put(name(name), name(members.get(0)));
            }
        }
        return tasks;
    }

    private static Outcome after(List<Task> before, Task... after) {
        return TaskSteps.after(before, List.of(after), true, false);
    }

    private static List<String> text(List<Step> steps) {
        return steps.stream()
                .map(step -> (step.action() + " " + step.task().last()).toLowerCase(Locale.ROOT))
                .toList();
    }

    private static Name name(String name) {
        return Name.of("OPS", name.toUpperCase(Locale.ROOT));
    }

    private static Task task(String name, String... parents) {
        return new Task(
                name(name),
                "1",
                true,
                Optional.empty(),
                Arrays.stream(parents).map(TaskStepsTest::name).toList(),
                Optional.empty(),
                parents.length == 0 ? Optional.of("5 MINUTES") : Optional.empty(),
                Optional.empty(),
                false);
    }

    private static Task finalizer(String name, String root) {
        return new Task(
                name(name),
                "1",
                true,
                Optional.empty(),
                List.of(),
                Optional.of(name(root)),
                Optional.empty(),
                Optional.empty(),
                false);
    }

    private static Task replaced(Task task) {
        return new Task(
                task.name(),
                "2",
                false,
                Optional.empty(),
                task.parents(),
                task.finalizes(),
                task.schedule(),
                task.condition(),
                false);
    }

    private static Task suspended(Task task, String reason) {
        return new Task(
                task.name(),
                task.id(),
                false,
                Optional.of(reason),
                task.parents(),
                task.finalizes(),
                task.schedule(),
                task.condition(),
                false);
    }

    private static Task cutLoose(Task task) {
        return new Task(
                task.name(),
                task.id(),
                false,
                Optional.of("CHILD_BECAME_ROOT"),
                List.of(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                false);
    }

    private static Task withCondition(Task task, String condition) {
        return new Task(
                task.name(),
                task.id(),
                task.started(),
                task.suspendedReason(),
                task.parents(),
                task.finalizes(),
                task.schedule(),
                Optional.of(condition),
                false);
    }
}
