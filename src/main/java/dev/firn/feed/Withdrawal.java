package dev.firn.feed;

import dev.firn.project.Project;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What else it takes when feeds or their columns are no longer declared, and their tables or columns are dropped.
 *
 * @param sql statements that keep the ledgers true, or nothing
 * @param remains a sentence about each thing that stays behind
 */
public record Withdrawal(String sql, List<String> remains) {

    public static Withdrawal between(Project before, Project after) {
        List<String> statements = new ArrayList<>();
        List<String> remains = new ArrayList<>();
        Map<String, FeedDeclaration> kept = feeds(after).collect(Collectors.toMap(FeedDeclaration::name, feed -> feed));
        feeds(before).forEach(feed -> {
            FeedDeclaration later = kept.get(feed.name());
            if (later == null) {
                statements.add("""
                        -- Its files would count as lost from Bronze, and could never be loaded again.
                        delete from ops.loads where feed = '%1$s';
                        delete from ops.merged_files where feed = '%1$s';
                        """.formatted(feed.name()));
                remains.add(
                        "The files of %1$s stay in @bronze.landing/%1$s/ and @bronze.landing/originals/%1$s/, where `firn erase` no longer looks. Fetch or remove them."
                                .formatted(feed.name()));
                return;
            }
            int agreed = Arrays.mismatch(names(feed), names(later));
            if (later.columns().size() < feed.columns().size()) {
                statements.add("""
                        -- A column that is added in its place has not been read from any file.
                        update ops.loads set column_count = %2$s where feed = '%1$s' and column_count > %2$s;
                        """.formatted(feed.name(), agreed));
            }
        });
        return new Withdrawal(String.join("\n", statements), remains);
    }

    private static Stream<FeedDeclaration> feeds(Project project) {
        return DeclaredFeeds.find(project).stream().flatMap(feeds -> feeds.all().stream());
    }

    private static String[] names(FeedDeclaration feed) {
        return feed.columns().stream().map(DeclaredColumn::name).toArray(String[]::new);
    }
}
