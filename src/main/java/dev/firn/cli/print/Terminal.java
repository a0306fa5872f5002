package dev.firn.cli.print;

import java.io.Console;
import java.nio.file.Files;
import java.nio.file.Path;

/** Whether a person is watching, so that progress is worth drawing. */
public final class Terminal {
    /** The columns that a line of progress may take. */
    public static final int WIDTH = 79;

    private Terminal() {}

    /** Java says only whether standard input and output are a terminal, so a redirected standard error is ruled out. */
    public static boolean isAttached() {
        return hasConsole() && !Files.isRegularFile(Path.of("/dev/stderr"));
    }

    @SuppressWarnings("SystemConsoleNull") // Java 22 and later are asked through isTerminal.
    private static boolean hasConsole() {
        Console console = System.console();
        try {
            return console != null
                    && (Runtime.version().feature() < 22
                            || (Boolean) Console.class.getMethod("isTerminal").invoke(console));
        } catch (ReflectiveOperationException unknown) {
            return false;
        }
    }
}
