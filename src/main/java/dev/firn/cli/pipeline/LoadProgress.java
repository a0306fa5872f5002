package dev.firn.cli.pipeline;

import dev.firn.cli.print.BusyLine;
import dev.firn.cli.print.Terminal;
import dev.firn.intake.Progress;
import dev.firn.intake.Text;
import java.io.PrintWriter;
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
                .setConsumer(new DelegatingProgressBarConsumer(this::draw, Terminal.WIDTH))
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
            draw(" ".repeat(Terminal.WIDTH) + "\r");
        }
        busy.wipe();
    }
}
