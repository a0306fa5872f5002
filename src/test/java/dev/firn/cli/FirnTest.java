package dev.firn.cli;

import static dev.firn.cli.Outcome.firn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.common.Subcommand;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Command;

class FirnTest {
    @Test
    void everyCommandIsListedAndHasHelpWithAnExample() {
        String overview = firn("--help").out();
        for (Class<? extends Subcommand> command : Firn.commands()) {
            String name = command.getAnnotation(Command.class).name();
            assertThat(overview).contains("  " + name + " ");
            assertThat(firn(name, "--help").out()).contains("--env").containsPattern("(?s)Example:.*firn " + name);
        }
    }

    @Test
    void noCommandShowsTheUsage() {
        Outcome outcome = firn();
        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(outcome.err()).startsWith("Usage: firn");
    }

    @Test
    void anUnknownCommandIsBadUsage() {
        Outcome outcome = firn("frobnicate");
        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(outcome.err()).contains("frobnicate", "firn --help").doesNotContain("\tat ");
    }

    @Test
    void printsItsVersion() {
        assertThat(firn("--version").out()).startsWith("firn ");
    }
}
