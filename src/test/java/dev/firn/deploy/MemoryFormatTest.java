package dev.firn.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.sql.Name;
import dev.firn.warehouse.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class MemoryFormatTest {
    @Test
    void whatTheFirstReleaseLeftIsReadWholeAndWrittenUnderTheSameKeys() throws IOException {
        String released = Files.readString(Path.of("src/test/resources/formats/1-memory.json"))
                .strip();
        Name root = Name.of("OPS", "ROOT");

        Memory memory = MemoryFormat.read(released);

        assertThat(memory.held()).containsExactly(root);
        assertThat(memory.paused()).containsExactly(Name.of("OPS", "My task"));
        assertThat(memory.before().orElseThrow().get(1))
                .isEqualTo(new Task(
                        Name.of("OPS", "CHILD"),
                        "id-2",
                        false,
                        Optional.of("USER_SUSPENDED"),
                        List.of(root),
                        Optional.of(root),
                        Optional.empty(),
                        Optional.empty(),
                        true));
        assertThat(MemoryFormat.write(memory)).isEqualTo("{\"format\":1," + released.substring(1));
    }

    @Test
    void anEmptyMemoryKeepsItsSession() {
        Memory memory = Memory.EMPTY.withSession(Optional.of(1L << 55));
        assertThat(MemoryFormat.read(MemoryFormat.write(memory))).isEqualTo(memory);
    }

    @Test
    void aLaterFormatIsRefused() {
        assertThatThrownBy(() -> MemoryFormat.read("{\"format\":2}")).hasMessageContaining("[newer-deploy]");
    }
}
