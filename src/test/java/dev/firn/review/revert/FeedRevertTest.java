package dev.firn.review.revert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.review.ScratchRepository;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FeedRevertTest {

    @Test
    void generatedFilesFollowTheDeclarationsAndTheLedgersForgetWhatGoes(@TempDir Path folder) {
        ScratchRepository project = ScratchRepository.ofEmpty(folder).write("rows.csv", "id,title\n1,a\n2,b\n");
        for (String feed : new String[] {"books", "films"}) {
            project.ok("new", "feed", feed, "--from", folder.resolve("rows.csv").toString(), "--key", "id");
            project.commit();
        }
        project.ok("new", "column", "films", "fee", "--kind", "money");
        project.commit();

        // The later feed has its lines next to this one's in every generated list.
        assertThat(project.ok("revert", "HEAD~2", "--no-rehearsal", "--keep", "rows.csv"))
                .contains("stay in @bronze.landing/books/");
        assertThat(project.ok("lint", "--base", "HEAD")).contains(": 0 errors");
        project.ok("schema", "--check");
        project.commit().ok("revert", "HEAD~", "--no-rehearsal");

        assertThat(project.ok("lint")).contains(": 0 errors");
        assertThat(project.commit().git("diff", "HEAD~2", "--", "migrations/versioned"))
                .contains(
                        "+drop table if exists bronze.books;",
                        "+delete from ops.loads where feed = 'books';",
                        "+alter table silver.films drop column if exists fee;",
                        "+update ops.loads set column_count = 2 where feed = 'films' and column_count > 2;");

        project.ok("new", "feed", "books", "--from", folder.resolve("rows.csv").toString(), "--key", "id");
        assertThat(project.ok("lint", "--base", "HEAD")).contains(": 0 errors");
    }
}
