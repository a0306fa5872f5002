package dev.firn.deploy;

import dev.firn.project.Migration;
import dev.firn.warehouse.Row;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Refuses an older commit. Flyway cannot tell one in which only repeatables differ from a newer one. */
final class CommitOrder {
    private CommitOrder() {}

    /** @param applied the deploys that changed the database, newest first */
    static void check(Target target, Origin origin, List<Row> applied, List<Migration> pending) {
        Optional<String> here = origin.commit().map(CommitOrder::id);
        Optional<String> deployed = applied.stream().findFirst().flatMap(CommitOrder::commit);
        if (here.isEmpty()
                || deployed.isEmpty()
                || here.equals(deployed)
                || target.settings().goBackTo().filter(here.get()::startsWith).isPresent()
                || !isOlder(origin, here.get(), deployed.get(), applied)) {
            return;
        }
        throw new DeployException(
                "checkout-behind",
                "this commit, %.12s, is older than %.12s, which %s has"
                        .formatted(here.get(), deployed.get(), target.environment()),
                List.of("Deploying it would put older definitions back: %s. Nothing was applied."
                        .formatted(pending.stream().map(Migration::fileName).collect(Collectors.joining(", ")))),
                ("deploy the newer commit, or one that reverts it. To go back on purpose, run %s with"
                                + " FLYWAY_PLACEHOLDERS_GO_BACK_TO=%.12s set.")
                        .formatted(target.command("migrate"), here.get()));
    }

    /** Where git does not relate the two, as in a shallow clone, their dates do, or else the order of their deploys. */
    private static boolean isOlder(Origin origin, String here, String deployed, List<Row> applied) {
        if (origin.isAncestor(deployed, here)) {
            return false;
        }
        Row last = applied.get(0);
        Optional<Long> age = Optional.of("committed_at")
                .filter(last::has)
                .flatMap(last::optionalText)
                .flatMap(theirs -> origin.committedAt().map(ours -> Long.parseLong(theirs) - ours))
                .filter(seconds -> seconds != 0);
        return origin.isAncestor(here, deployed)
                || age.map(seconds -> seconds > 0)
                        .orElseGet(() ->
                                applied.stream().anyMatch(row -> commit(row).equals(Optional.of(here))));
    }

    private static Optional<String> commit(Row deploy) {
        return deploy.optionalText("git_commit").map(CommitOrder::id);
    }

    private static String id(String commit) {
        return commit.replace(Origin.DIRTY, "");
    }
}
