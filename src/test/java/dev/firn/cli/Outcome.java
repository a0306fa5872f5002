package dev.firn.cli;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What a command, run in this process, returned and printed. */
public record Outcome(int exit, String out, String err) {
    public static Outcome firn(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = Firn.run(List.of(arguments), new PrintWriter(out), new PrintWriter(err));
        return new Outcome(exit, out.toString(), err.toString());
    }

    public static Outcome firn(Path project, String... arguments) {
        List<String> all = new ArrayList<>(List.of("--project", project.toString()));
        all.addAll(List.of(arguments));
        return firn(all.toArray(String[]::new));
    }
}
