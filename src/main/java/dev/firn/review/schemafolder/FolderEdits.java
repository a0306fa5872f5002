package dev.firn.review.schemafolder;

import dev.firn.project.ProjectException;
import dev.firn.schema.Action;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.ObjectKey;
import dev.firn.schema.Privilege;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Step;
import dev.firn.schema.Timeline;
import dev.firn.sql.DataType;
import dev.firn.sql.Lexer;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a person has changed in {@code schema/}. A file that is merely out of date says nothing. */
final class FolderEdits {
    private static final String AGAIN = "Correct it, and run the command again. Nothing was written.";

    private final SchemaFolder folder;
    private final List<SourceFile> files = new ArrayList<>();
    private final List<ObjectFile> replaced = new ArrayList<>();
    private final List<String> removed = new ArrayList<>();

    FolderEdits(SchemaFolder folder, Path root) {
        this.folder = folder;
        folder.edits().forEach((path, text) -> {
            Optional<ObjectFile> generated = Optional.ofNullable(folder.objects.get(path));
            generated.ifPresent(file -> requireSameOrigin(path, text, file));
            generated.ifPresent(replaced::add);
            SourceFile file = folder.placeholders.read(root.resolve(path), text);
            file.unread().stream()
                    .filter(unread -> unread.isInvalid()
                            || file.isOutline(unread.piece())
                            || file.pieces().isEmpty())
                    .findFirst()
                    .ifPresent(unread -> refuse(
                            path,
                            unread.position().line(),
                            "This cannot be read: " + unread.reason() + ".",
                            unread.isInvalid()
                                    ? AGAIN
                                    : "Write this change by hand, in a file from `firn new migration`."));
            files.add(file);
        });
        folder.objects.forEach((path, file) -> {
            if (!folder.found().containsKey(path)) {
                file.repeatable()
                        .ifPresent(repeatable -> refuse(
                                path,
                                0,
                                "It is missing, and %s still defines its object.".formatted(repeatable),
                                "Edit that file, or run `firn schema`."));
                replaced.add(file);
                removed.add(path);
            }
        });
    }

    /** The paths of the files that are gone. */
    List<String> removed() {
        return removed;
    }

    private void requireSameOrigin(String path, String text, ObjectFile file) {
        String wanted = folder.wanted().getOrDefault(path, "");
        if (ObjectFile.origin(text).isPresent() && !ObjectFile.origin(text).equals(ObjectFile.origin(wanted))) {
            refuse(
                    path,
                    1,
                    "The migrations have changed its object since it was generated, and its edit would undo that.",
                    "Run `firn schema`, which sets the edited text aside, and make the edit again.");
        }
        file.repeatable().ifPresent(repeatable -> {
            List<String> lines = text.lines().toList();
            List<String> original =
                    wanted.lines().filter(line -> line.startsWith("--")).toList();
            for (int index = 1; index < original.size(); index++) {
                if (index >= lines.size()
                        || !lines.get(index).strip().equals(original.get(index).strip())) {
                    refuse(
                            path,
                            index + 1,
                            "This only repeats what %s defines.".formatted(repeatable),
                            "Make the edit there, and run `firn schema`.");
                }
            }
        });
    }

    /** The schema that the folder now describes. The start is the migrations' own, after any renames. */
    Schema applyTo(Schema start) {
        Set<Id> redefined = replaced.stream()
                .filter(file -> file.repeatable().isEmpty())
                .flatMap(file -> file.definitions.stream())
                .map(object -> later(object.key(), start).id())
                .collect(Collectors.toSet());
        Set<ObjectKey> regranted = replaced.stream()
                .flatMap(file -> file.subjects.stream())
                .map(subject -> later(subject, start))
                .collect(Collectors.toSet());
        List<Privilege> held = new ArrayList<>(start.privileges());
        held.removeIf(privilege -> regranted.contains(start.subjectOf(privilege)));
        Schema edited = start.only(id -> !redefined.contains(id));
        for (SourceFile file : files) {
            Timeline timeline = Timeline.replay(edited.with(List.of()), List.of(file), folder.placeholders.home());
            timeline.steps().forEach(this::check);
            edited = timeline.end();
            held.addAll(edited.privileges());
        }
        edited.definitions().stream()
                .filter(object -> start.find(object.key()).isEmpty())
                .forEach(object -> held.addAll(start.promisedFor(object)));
        for (DatabaseObject object : edited.definitions()) {
            if (files.contains(object.born().file())) {
                checkLinks(object, edited);
            }
        }
        return edited.with(held);
    }

    private ObjectKey later(ObjectKey key, Schema start) {
        return folder.schema
                .find(key.id())
                .flatMap(start::laterSelf)
                .map(now -> new ObjectKey(key.kind(), now.name(), key.signature()))
                .orElse(key);
    }

    private void check(Step step) {
        if (step.statement() instanceof Create create) {
            if (create.kind().depth() == 3 && create.name().size() == 1) {
                refuse(
                        step.action(),
                        "%s names no schema.".formatted(create.name().display()),
                        "Write it as schema.name.");
            }
            step.was()
                    .filter(was -> !was.isRoutine() || isHeldByRepeatable(was))
                    .ifPresent(was -> refuse(
                            step.action(),
                            "%s is defined in %s already."
                                    .formatted(
                                            was,
                                            isHeldByRepeatable(was)
                                                    ? was.defined().file().path()
                                                    : folder.path(was.key())),
                            "Make the edit there."));
            if (create.definition() instanceof Definition.Table table) {
                checkColumns(step.action(), table);
            }
        } else if (step.statement() instanceof Alter alter) {
            boolean isOwn = step.was()
                    .filter(was -> folder.path(was.key()).equals(step.file().path())
                            || was.born().file().equals(step.file()))
                    .isPresent();
            if (!isOwn
                    || alter.change() instanceof Alter.Rename
                    || alter.change() instanceof Alter.Swap
                    || alter.change() instanceof Alter.RenameColumn) {
                refuse(
                        step.action(),
                        "A file here says what its own object is, and not how to get there.",
                        "Edit the CREATE. For a new name, also give --rename OLD=NEW.");
            }
        } else if (!(step.statement() instanceof Command.Grant grant) || grant.revoke()) {
            refuse(
                    step.action(),
                    "A file here holds only its object's CREATE, state and grants.",
                    "Put this statement into the migration once that is written.");
        }
    }

    private boolean isHeldByRepeatable(DatabaseObject object) {
        return object.defined().file().isRepeatable()
                && !files.contains(object.defined().file());
    }

    /** A schema that no migration makes may hold anything. */
    private void checkLinks(DatabaseObject object, Schema schema) {
        Stream.concat(
                        object.keys().stream()
                                .flatMap(key -> Stream.ofNullable(key.references()))
                                .map(Id::relation),
                        object.attachments().stream().map(link -> Id.of(link.kind(), link.target())))
                .filter(id -> !schema.has(id)
                        && schema.has(Id.of(ObjectKind.SCHEMA, id.name().parent())))
                .forEach(id -> refuse(
                        object.born().file().path(),
                        lastLineOf(id.name().last(), object.born()),
                        "There is no %s %s.".formatted(Names.words(id.family()), id),
                        AGAIN));
    }

    private void checkColumns(Action action, Definition.Table table) {
        Set<String> names = new HashSet<>();
        for (Definition.Column column : table.columns()) {
            if (!names.add(column.name())
                    || (table.query() == null && column.type().is(DataType.Kind.NULL))) {
                boolean isTwice = table.columns().stream()
                                .filter(other -> other.name().equals(column.name()))
                                .count()
                        > 1;
                refuse(
                        action.file().path(),
                        lastLineOf(column.name(), action),
                        "The column %s %s."
                                .formatted(Names.column(column.name()), isTwice ? "is there twice" : "has no type"),
                        AGAIN);
            }
        }
        table.keys().stream()
                .flatMap(key -> key.columns().stream())
                .filter(column -> !names.contains(column))
                .forEach(column -> refuse(
                        action.file().path(),
                        lastLineOf(column, action),
                        "A constraint names %s, which the table lacks.".formatted(Names.column(column)),
                        AGAIN));
    }

    private static int lastLineOf(String name, Action action) {
        return Lexer.tokens(action.piece().text(), action.piece().position()).stream()
                .filter(token -> token.isName() && token.value().equals(name))
                .mapToInt(token -> token.position().line())
                .max()
                .orElse(action.position().line());
    }

    private void refuse(Action action, String reason, String remedy) {
        refuse(action.file().path(), action.position().line(), reason, remedy);
    }

    private void refuse(String path, int line, String reason, String remedy) {
        throw new ProjectException(
                "schema-edit", path + (line > 0 ? ":" + line : ""), folder.placeholders.restoreWords(reason), remedy);
    }
}
