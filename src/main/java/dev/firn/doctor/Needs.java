package dev.firn.doctor;

import dev.firn.project.Migration;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Script;
import dev.firn.sql.SqlSyntaxException;
import dev.firn.sql.parse.Parser;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Options;
import dev.firn.sql.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the migrations ask of an account, read from their statements. */
final class Needs {
    /** A definition that is quoted so that Flyway does not cut it. */
    private static final Pattern QUOTED_CREATE =
            Pattern.compile("(?is)execute\\s+immediate\\s+\\$\\$\\s*(create\\b.*)\\$\\$");

    private final List<Use<Statement>> statements = new ArrayList<>();
    private final List<String> unread = new ArrayList<>();

    /** A statement, and the file that has it. */
    record Use<S>(Migration file, S statement) {}

    Needs(List<Migration> files) {
        for (Migration file : files) {
            for (Script.Piece piece : file.statements()) {
                try {
                    statements.add(new Use<>(file, Parser.statement(piece)));
                    Matcher quoted = QUOTED_CREATE.matcher(piece.text());
                    if (quoted.matches()) {
                        statements.add(new Use<>(
                                file,
                                Parser.statement(Script.split(quoted.group(1)).get(0))));
                    }
                } catch (SqlSyntaxException notUnderstood) {
                    unread.add(file.fileName() + ":" + piece.position().line());
                }
            }
        }
    }

    /** The places of the statements whose needs are unknown. */
    List<String> unread() {
        return unread;
    }

    <S extends Statement> Stream<Use<S>> all(Class<S> type) {
        return statements.stream()
                .filter(use -> type.isInstance(use.statement()))
                .map(use -> new Use<>(use.file(), type.cast(use.statement())));
    }

    Stream<Use<Create>> creating(ObjectKind kind) {
        return all(Create.class).filter(use -> use.statement().kind() == kind);
    }

    Stream<Use<Create>> customIncremental() {
        return all(Create.class)
                .filter(use -> use.statement().definition() instanceof Definition.DynamicTable table && table.custom());
    }

    /** Each object of a kind, with the options that its CREATE and any later ALTER ... SET leave it. */
    Map<Name, Options> options(ObjectKind kind) {
        Map<Name, Options> options = new TreeMap<>();
        for (Use<Statement> use : statements) {
            if (use.statement() instanceof Create create && create.kind() == kind) {
                options.put(create.name(), create.options());
            } else if (use.statement() instanceof Alter alter
                    && alter.kind() == kind
                    && alter.change() instanceof Alter.SetOptions set) {
                options.merge(alter.name(), set.options(), Options::with);
            } else if (use.statement() instanceof Command.Drop drop && drop.kind() == kind) {
                options.remove(drop.name());
            }
        }
        return options;
    }

    /** The names of the files, shortened if there are many. Empty text if there are none. */
    static String files(Stream<? extends Use<?>> uses) {
        List<String> names = uses.map(use -> use.file().fileName()).distinct().toList();
        return names.size() <= 5
                ? String.join(", ", names)
                : String.join(", ", names.subList(0, 3)) + " and " + (names.size() - 3) + " more";
    }
}
