package dev.firn.cli.print;

import dev.firn.intake.Text;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;
import org.jspecify.annotations.Nullable;

/** One line that names a step of unknown length and counts its seconds, and is wiped afterwards. */
public final class BusyLine implements AutoCloseable {
    private static final int LONGEST_STEP = Terminal.WIDTH - "... 99999 s".length();

    private final PrintWriter terminal;
    private final Duration delay;
    private @Nullable Timer timer;
    private boolean isDrawn;

    /** A step that ends within the delay shows nothing. */
    public BusyLine(PrintWriter terminal, Duration delay) {
        this.terminal = terminal;
        this.delay = delay;
    }

    public synchronized void start(String step) {
        wipe();
        String name = Text.printable(step);
        long started = System.nanoTime();
        Timer own = new Timer("firn-progress", true);
        timer = own;
        own.scheduleAtFixedRate(
                new TimerTask() {
                    @Override
                    public void run() {
                        draw(
                                own,
                                name.substring(0, Math.min(name.length(), LONGEST_STEP)) + "... "
                                        + Math.round((System.nanoTime() - started) / 1e9) + " s");
                    }
                },
                delay.toMillis(),
                1000);
    }

    private synchronized void draw(Timer by, String line) {
        if (by.equals(timer)) {
            // The cursor goes back, so that a warning is written over the line and not behind it.
            terminal.print(line + "\r");
            terminal.flush();
            isDrawn = true;
        }
    }

    /** Ends the step, so that something else can be printed. */
    public synchronized void wipe() {
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
        if (isDrawn) {
            terminal.print(" ".repeat(Terminal.WIDTH) + "\r");
            terminal.flush();
            isDrawn = false;
        }
    }

    @Override
    public void close() {
        wipe();
    }
}
