package dev.firn.review.lint.rule;

import dev.firn.review.model.Change;
import dev.firn.review.model.Checkout;
import dev.firn.schema.Action;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Namespace;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Statements;
import dev.firn.schema.Step;
import dev.firn.schema.Timeline;
import dev.firn.schema.Usage;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Position;
import dev.firn.sql.tree.Block;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Dml;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the rules judge: a whole project deployed to an empty database, or a change deployed on top of its base.
 *
 * @param files those that the deploy runs
 * @param deploy their steps
 *
 */
public record Subject(Checkout head, List<SourceFile> files, Timeline deploy, Optional<Change> change) {

    /** Statements that run together: a task's, a procedure's or a custom refresh's, or those of one migration. */
    public record Program(List<Part> parts, List<Block.Step> steps) {}

    /** One statement of a program, with what its names mean. */
    public record Part(Action action, Block.Run run, String owner, Namespace namespace, Schema schema) {
        public Place place() {
            return Place.in(action, run.position());
        }

        public Id relation(Name written) {
            return namespace.id(ObjectKind.TABLE, written);
        }
    }

    /** What one statement or definition needs, and the objects among which it is looked for. */
    public record Need(Action action, String owner, Usage usage, Schema schema, Optional<Step> step) {}

    public static Subject whole(Checkout checkout) {
        return new Subject(checkout, checkout.files(), checkout.fromEmpty(), Optional.empty());
    }

    public List<Step> steps() {
        return deploy.steps();
    }

    /** The objects once the deploy is over. */
    public Schema end() {
        return deploy.end();
    }

    public List<Program> programs() {
        List<Program> programs = new ArrayList<>();
        for (DatabaseObject object : end().objects()) {
            object.body()
                    .filter(body -> object.runsLater() || object.isCustomIncremental())
                    .ifPresent(body -> {
                        Position start = body instanceof Dml dml
                                ? dml.target().position()
                                : object.defined().position();
                        List<Part> parts = Statements.leaves(body, start).stream()
                                .map(run ->
                                        new Part(object.defined(), run, object.toString(), object.namespace(), end()))
                                .toList();
                        programs.add(new Program(parts, List.of(new Block.Run(body, List.of(), start))));
                    });
        }
        for (SourceFile file : files) {
            List<Part> parts = steps().stream()
                    .filter(step -> step.file().equals(file))
                    .map(step -> new Part(
                            step.action(),
                            new Block.Run(
                                    step.statement(), List.of(), step.action().position()),
                            file.fileName(),
                            step.namespace(),
                            step.before()))
                    .toList();
            programs.add(
                    new Program(parts, parts.stream().<Block.Step>map(Part::run).toList()));
        }
        return programs;
    }

    public List<Part> parts() {
        return programs().stream().flatMap(program -> program.parts().stream()).toList();
    }

    /** What each step needs when it runs, on top of the base and on an empty database alike. */
    public List<Need> needsOfSteps() {
        Stream<Step> fromEmpty = change.isPresent() ? head.fromEmpty().steps().stream() : Stream.empty();
        return Stream.concat(fromEmpty, steps().stream())
                .map(step -> new Need(
                        step.action(),
                        step.statement() instanceof Create
                                ? step.target().orElseThrow().toString()
                                : "This statement",
                        step.usage(),
                        step.before(),
                        Optional.of(step)))
                .toList();
    }

    /** What each object needs once the deploy is over. */
    public List<Need> needsAtEnd() {
        return end().objects().stream()
                .map(object ->
                        new Need(object.defined(), object.toString(), end().usage(object), end(), Optional.empty()))
                .toList();
    }

    /** What the base's statements and objects need. Whatever of it no migration provides is taken to exist. */
    public List<Need> needsOfBase() {
        return change.map(Change::base).map(Subject::whole).stream()
                .flatMap(base -> Stream.concat(base.needsOfSteps().stream(), base.needsAtEnd().stream()))
                .toList();
    }

    /** The objects that the base uses although it never creates them, or only later. */
    public Set<Id> takenToExist() {
        return needsOfBase().stream()
                .flatMap(need -> need.usage().references().stream()
                        .filter(reference -> reference.access() != Usage.Access.CREATE
                                && !need.schema().has(reference.id()))
                        .map(Usage.Reference::id))
                .collect(Collectors.toSet());
    }

    /** Whether code that could not be analysed has this word, and so may make what it names. The asking statement's own does not count. */
    public boolean mayMakeUnseen(String word, Action asking) {
        Pattern mention = Pattern.compile("(?i)(?<![\\w$])" + Pattern.quote(word) + "(?![\\w$])");
        return head.files().stream()
                .flatMap(file -> file.unread().stream())
                .map(SourceFile.Unread::piece)
                .distinct()
                .anyMatch(piece -> !piece.equals(asking.piece())
                        && mention.matcher(piece.text()).find());
    }

    /** Whether a step that has come before this need took the object away. Another rule reports that step. */
    public boolean removes(Id id) {
        return steps().stream()
                .anyMatch(step -> step.before().has(id) && !step.after().has(id));
    }

    /** The columns that a step takes out of its target. */
    public static List<String> columnsRemovedBy(Step step) {
        return step.was()
                .flatMap(was -> step.now().map(now -> was.shape().missingFrom(now.shape())))
                .orElse(List.of());
    }
}
