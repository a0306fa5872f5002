package dev.firn.local.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.parse.Parser;
import dev.firn.sql.tree.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class StoredNamesTest {
    @Stored("sample(id, type, options)")
    record Sample(Name id, DataType type, Options options) {}

    @Stored("sample(options, id, type, count, on, since, tags, sizes)")
    record RenamedAndGrown(
            Options settings,
            Name object,
            DataType kind,
            long count,
            boolean on,
            @Nullable Instant since,
            List<String> tags,
            Map<Long, Long> sizes) {}

    record Unnamed(long id) {}

    @Test
    void everyStoredNameIsAsListed() throws IOException, ClassNotFoundException {
        List<String> lines = new ArrayList<>();
        for (Class<?> type : storedRecords()) {
            StoredJson.Layout layout = StoredJson.layout(type);
            for (int index = 0; index < layout.fields().size(); index++) {
                lines.add(layout.name() + "." + layout.fields().get(index) + " <- "
                        + layout.components().get(index).toString().replaceAll("[a-z.]+\\.|\\w+\\$", ""));
            }
        }
        Stream.of(ObjectKind.values()).forEach(kind -> lines.add("object " + kind.name()));
        Stream.of(DataType.Kind.values()).forEach(kind -> lines.add("type " + kind.name()));

        assertThat(lines)
                .as("Add new lines to formats/names.txt. Never change or remove what stands left of an arrow")
                .containsExactlyInAnyOrderElementsOf(
                        Files.readAllLines(Path.of("src/test/resources/formats/names.txt")).stream()
                                .filter(line -> !line.startsWith("#"))
                                .toList());
    }

    @Test
    void noTwoRecordsShareAName() throws IOException, ClassNotFoundException {
        assertThat(storedRecords().stream().map(type -> StoredJson.layout(type).name()))
                .doesNotHaveDuplicates();
    }

    @Test
    void aRecordIsReadBackAfterItIsRenamedReorderedAndGivenMoreFields() {
        Sample sample = new Sample(
                Name.of("DB", "my \"t\""),
                Parser.type("TIMESTAMP_TZ(3)"),
                Parser.options("a = 'it''s \\\\' b = (c = ('x', '') d = -1) e = () \"f g\" = db.\"h\""));

        String json = StoredJson.write(sample);

        assertThat(json).contains("\"type\":\"TIMESTAMP_TZ(3)\"", "B = (C = ('x', '') D = -1)");
        assertThat(StoredJson.read(json, RenamedAndGrown.class))
                .isEqualTo(new RenamedAndGrown(
                        sample.options(), sample.id(), sample.type(), 0, false, null, List.of(), Map.of()));
    }

    @Test
    void whatHasNoStoredNameCannotBeStored() {
        assertThatThrownBy(() -> StoredJson.write(new Unnamed(1))).hasMessageContaining("needs @Stored");
        assertThatThrownBy(() -> StoredJson.write(ObjectKind.TABLE)).hasMessageContaining("needs @Stored");
    }

    private static List<Class<?>> storedRecords() throws IOException, ClassNotFoundException {
        List<Class<?>> found = new ArrayList<>(StoredJson.OF_SQL.keySet());
        Path root = Path.of("src/main/java");
        try (Stream<Path> files = Files.walk(root.resolve("dev/firn/local"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (Files.readString(file).contains("@Stored(")) {
                    String name = root.relativize(file).toString().replace(".java", "");
                    Stream.of(Class.forName(name.replaceAll("[/\\\\]", ".")).getNestMembers())
                            .filter(type -> type.isAnnotationPresent(Stored.class))
                            .forEach(found::add);
                }
            }
        }
        return found;
    }
}
