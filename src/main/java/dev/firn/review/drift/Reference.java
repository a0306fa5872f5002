package dev.firn.review.drift;

import dev.firn.deploy.DeployLog;
import dev.firn.project.Environment;
import dev.firn.project.Migration;
import dev.firn.review.base.Base;
import dev.firn.schema.Action;
import dev.firn.schema.SourceFile;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Script;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Options;
import dev.firn.sql.tree.Statement;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The applied migrations, run on an empty engine. Where the text that was applied is not known, or the engine cannot
 * run it, the objects concerned are marked as doubtful, so that no guess is reported as drift.
 */
final class Reference {
    private final Warehouse engine;
    private final Recipes recipes;
    private final List<Name> ownTables = new ArrayList<>();
    private final Set<ObjectKey> doubtful = new HashSet<>();
    private final Set<ObjectKey> doubtfulSettings = new HashSet<>();
    private final List<String> caveats = new ArrayList<>();
    private boolean knowsGrants = true;
    private boolean knowsEveryObject;

    Reference(Warehouse engine, Environment environment, Base base) {
        this.engine = engine;
        Name home = environment.historySchema();
        this.recipes = new Recipes(home);
        this.knowsEveryObject = base.undocumented().isEmpty();
        ownTables.addAll(DeployLog.ownTables(home));
        ownTables.add(environment.historyTable());

        engine.execute("create schema if not exists " + home.sql());
        // Migrations may grant on them.
        ownTables.forEach(table -> engine.execute("create table " + table.sql() + " (stand_in int)"));
        for (SourceFile file : Stream.concat(base.change().base().files().stream(), base.undocumented().stream())
                .sorted(Comparator.comparing(SourceFile::migration, Migration.ORDER))
                .toList()) {
            engine.execute("use schema " + home.sql());
            recipes.use(home);
            file.pieces().forEach(piece -> run(file, piece, base.undocumented().contains(file)));
        }
        if (!base.undocumented().isEmpty()) {
            caveats.add(
                    "What these files define, since they have changed and git does not have the text that was deployed: "
                            + String.join(
                                    ", ",
                                    base.undocumented().stream()
                                            .map(SourceFile::fileName)
                                            .toList()) + ".");
        }
    }

    private void run(SourceFile file, Script.Piece piece, boolean isGuess) {
        List<Action> actions = file.actions().stream()
                .filter(action -> action.piece().equals(piece))
                .toList();
        Optional<String> refusal = piece.snowflakeOnly().map(reason -> "it runs on Snowflake only");
        try {
            if (refusal.isEmpty()) {
                engine.execute(piece.text());
                actions.forEach(action -> applyOptions(action.statement()));
            }
        } catch (WarehouseException e) {
            refusal = Optional.of(String.valueOf(e.getMessage()).replaceAll("\\s+", " "));
        }
        if (refusal.isPresent() && !isGuess) {
            caveats.add("What %s:%d defines: %s"
                    .formatted(file.path(), piece.position().line(), refusal.get()));
        }
        if (refusal.isPresent() || isGuess) {
            knowsEveryObject &= !actions.isEmpty();
            knowsGrants &= !piece.text().matches("(?is)(grant|revoke)\\b.*");
            actions.forEach(action -> doubt(action.statement()));
        }
        if (actions.size() == 1) {
            recipes.add(actions.get(0).statement(), piece.text());
        }
    }

    /** The engine starts with the session's warehouse, which IF NOT EXISTS would leave as it is. */
    private void applyOptions(Statement statement) {
        if (statement instanceof Create create
                && create.kind() == ObjectKind.WAREHOUSE
                && !recipes.warehouses().contains(create.name())) {
            Options options = create.options().without(List.of("INITIALLY_SUSPENDED"));
            if (!options.values().isEmpty()) {
                engine.execute(
                        "alter warehouse %s set %s".formatted(create.name().sql(), options.sql()));
            }
        }
    }

    private void doubt(Statement statement) {
        knowsGrants &= !(statement instanceof Command.Grant);
        boolean isSetting = statement instanceof Alter alter
                && (alter.change() instanceof Alter.SetOptions
                        || alter.change() instanceof Alter.UnsetOptions
                        || alter.change() instanceof Alter.Verb);
        recipes.target(statement).ifPresent((isSetting ? doubtfulSettings : doubtful)::add);
    }

    Recipes recipes() {
        return recipes;
    }

    /** Whether the migrations, and not Flyway or the deploy, say what this object is, and are known to. */
    boolean speaksOf(ObjectKey object) {
        return !doubtful.contains(object.unsigned())
                && !(object.kind() == ObjectKind.TABLE && ownTables.contains(object.name()));
    }

    /** What no migration says of a warehouse or a schema is the account's to decide. */
    boolean knows(ObjectKey object, String aspect) {
        if (object.kind().depth() < 3
                && !recipes.states(object, RepairSql.option(aspect).toUpperCase(Locale.ROOT))) {
            return false;
        }
        return !doubtfulSettings.contains(object.unsigned())
                || aspect.startsWith(Inventory.COLUMN)
                || List.of("text", "definition", "after").contains(aspect);
    }

    boolean knowsGrants() {
        return knowsGrants;
    }

    /** False if a text that is not known may have created something. */
    boolean knowsEveryObject() {
        return knowsEveryObject;
    }

    List<String> caveats() {
        return caveats;
    }
}
