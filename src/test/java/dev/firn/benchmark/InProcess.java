package dev.firn.benchmark;

import dev.firn.cli.Firn;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.util.List;

/** Commands whose time does not count, run without a new JVM. */
final class InProcess {
    private InProcess() {}

    static int exitCode(String... arguments) {
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        return Firn.run(List.of(arguments), nowhere, nowhere);
    }

    static void require(String... arguments) {
        StringWriter said = new StringWriter();
        PrintWriter output = new PrintWriter(said, true);
        if (Firn.run(List.of(arguments), output, output) != 0) {
            throw new IllegalStateException(List.of(arguments) + " failed:\n" + said);
        }
    }
}
