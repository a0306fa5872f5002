package dev.firn.cli.pipeline;

import dev.firn.intake.Progress;
import dev.firn.intake.Text;
import java.io.Console;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** One line that shows how far a long load has come, and is wiped afterwards. */
public final class LoadProgress implements Progress, AutoCloseable {
    private static final long LONG_LOAD_BYTES = 20L << 20;
    private static final int LONGEST_STEP = 30;

    private final PrintWriter terminal;
    private final BusyLine busy;
    private long bytesSoFar;
    private @Nullable ProgressBar bar;

    public LoadProgress(PrintWriter terminal) {
        this.terminal = terminal;
        busy = new BusyLine(terminal, Duration.ZERO);
    }

    /** Java says only whether standard input and output are a terminal, so a redirected standard error is ruled out. */
    static boolean isTerminal() {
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

    @Override
    public void start(String step, long totalBytes) {
        close();
        bytesSoFar += totalBytes;
        if (bytesSoFar < LONG_LOAD_BYTES) {
            return;
        }
        String name = Text.printable(step);
        if (totalBytes == 0) {
            busy.start(step);
            return;
        }
        bar = new ProgressBarBuilder()
                .setTaskName(name.substring(0, Math.min(name.length(), LONGEST_STEP)))
                .setInitialMax(totalBytes)
                .setUnit(" MB", 1 << 20)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(200)
                .hideEta()
                .setConsumer(new DelegatingProgressBarConsumer(this::draw, BusyLine.WIDTH))
                .build();
    }

    @Override
    public void advance(long bytes) {
        if (bar != null) {
            bar.stepBy(bytes);
        }
    }

    private void draw(String line) {
        terminal.print("\r" + line);
        terminal.flush();
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
            bar = null;
            draw(" ".repeat(BusyLine.WIDTH) + "\r");
        }
        busy.wipe();
    }
}
