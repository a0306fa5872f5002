package dev.firn.doctor;

import dev.firn.project.Environment;
import dev.firn.project.Migration;
import dev.firn.schema.Namespace;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Timeline;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Statement;
import java.util.List;
import java.util.stream.Stream;

/** What the migrations ask of an account, read from their statements. */
final class Needs {
    private final List<SourceFile> files;
    private final Timeline timeline;

    /** A statement, and the file that has it. */
    record Use<S>(Migration file, S statement) {}

    Needs(Environment environment) {
        files = SourceFile.of(environment);
        timeline = Timeline.replay(Schema.EMPTY, files, Namespace.of(environment, files));
    }

    List<Migration> migrations() {
        return files.stream().map(SourceFile::migration).toList();
    }

    /** What the migrations leave. */
    Schema schema() {
        return timeline.end();
    }

    /** The places of the statements whose needs are unknown. */
    List<String> unread() {
        return files.stream()
                .flatMap(file -> file.pieces().stream()
                        .filter(file::isOutline)
                        .map(piece -> file.fileName() + ":" + piece.position().line()))
                .toList();
    }

    <S extends Statement> Stream<Use<S>> all(Class<S> type) {
        return timeline.steps().stream()
                .filter(step ->
                        type.isInstance(step.statement()) && !step.action().isOutline())
                .map(step -> new Use<>(step.file().migration(), type.cast(step.statement())));
    }

    Stream<Use<Create>> creating(ObjectKind kind) {
        return all(Create.class).filter(use -> use.statement().kind() == kind);
    }

    Stream<Use<Create>> customIncremental() {
        return all(Create.class)
                .filter(use -> use.statement().definition() instanceof Definition.DynamicTable table && table.custom());
    }

    /** The names of the files, shortened if there are many. Empty text if there are none. */
    static String files(Stream<? extends Use<?>> uses) {
        List<String> names = uses.map(use -> use.file().fileName()).distinct().toList();
        return names.size() <= 5
                ? String.join(", ", names)
                : String.join(", ", names.subList(0, 3)) + " and " + (names.size() - 3) + " more";
    }
}
