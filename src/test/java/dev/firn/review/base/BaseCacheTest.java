package dev.firn.review.base;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BaseCacheTest {
    @TempDir
    Path folder;

    private int builds;

    private String read(Path cache, String input) throws IOException {
        try (Throwaway scratch = new Throwaway()) {
            return Files.readString(BaseCache.of(Map.of("FIRN_CACHE", cache.toString()))
                    .folder(List.of(input), scratch, built -> {
                        builds++;
                        try {
                            Files.writeString(built.resolve("rows"), "from " + input);
                        } catch (IOException failure) {
                            throw new UncheckedIOException(failure);
                        }
                    })
                    .resolve("rows"));
        }
    }

    private List<Path> entries() throws IOException {
        try (Stream<Path> paths = Files.list(folder)) {
            return paths.toList();
        }
    }

    @Test
    void theSameInputsAreBuiltOnceAndOthersAnew() throws IOException {
        assertThat(List.of(read(folder, "a"), read(folder, "b"), read(folder, "a")))
                .containsExactly("from a", "from b", "from a");
        assertThat(builds).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rows", "extra"})
    void aDamagedEntryIsBuiltAgain(String file) throws IOException {
        read(folder, "a");
        Files.writeString(entries().get(0).resolve(file), "from z");

        assertThat(List.of(read(folder, "a"), read(folder, "a"))).containsOnly("from a");
        assertThat(builds).isEqualTo(2);
    }

    @Test
    void aCacheThatCannotBeWrittenIsAnEmptyOne() throws IOException {
        assertThat(read(Files.createFile(folder.resolve("file")), "a")).isEqualTo("from a");
    }

    @Test
    void onlyItsOwnOldEntriesAreRemoved() throws IOException {
        Path other = Files.createDirectory(folder.resolve("notes"));
        for (int input = 0; input < 15; input++) {
            read(folder, "input " + input);
        }

        assertThat(entries()).hasSize(13).contains(other);
    }
}
