package dev.firn.review.rehearsal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.pipeline.Samples.Sample;
import dev.firn.project.Project;
import dev.firn.review.model.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeliveriesTest {
    private static final Checkout SHIPPED =
            Checkout.read(Project.at(Path.of("")).environment("local"));

    @TempDir
    Path folder;

    @Test
    void eachFeedHasFilesBeforeDuringAndAfterTheDeploy() throws IOException {
        create(
                "day2.csv",
                "day9.csv",
                "day10.csv",
                "day11.csv.gz",
                "Customers export.csv",
                "customers/late.tsv",
                "notes.pdf",
                ".hidden/old.csv");

        Deliveries files = Deliveries.ofFolder(folder, SHIPPED);

        assertThat(names(files.merged()))
                .containsExactly("customers Customers export.csv", "orders day2.csv", "orders day9.csv");
        assertThat(names(files.waiting())).containsExactly("orders day10.csv", "customers late.tsv");
        assertThat(names(files.later())).containsExactly("orders day11.csv.gz");
        assertThat(files.notes()).singleElement().asString().contains("notes.pdf");
    }

    @Test
    void aFeedThatTheBaseLacksIsLoadedAfterTheDeploy() throws IOException {
        create("orders.csv", "customers.csv");

        Deliveries files = Deliveries.ofFolder(folder, SHIPPED).limitedTo(Set.of("orders"));

        assertThat(names(files.waiting())).containsExactly("orders orders.csv");
        assertThat(names(files.later())).containsExactly("customers customers.csv");
    }

    @Test
    void aFolderWithNothingToLoadIsRefused() throws IOException {
        create("notes.pdf");

        assertThatThrownBy(() -> Deliveries.ofFolder(folder, SHIPPED)).hasMessageContaining("holds no .csv");
        assertThatThrownBy(() -> Deliveries.ofFolder(folder.resolve("notes.pdf"), SHIPPED))
                .hasMessageContaining("is not a folder");
    }

    private void create(String... paths) throws IOException {
        for (String path : paths) {
            Files.createDirectories(folder.resolve(path).getParent());
            Files.createFile(folder.resolve(path));
        }
    }

    private static List<String> names(List<Sample> samples) {
        return samples.stream()
                .map(sample -> sample.feed() + " " + sample.path().getFileName())
                .toList();
    }
}
