package dev.firn.cli.print;

import dev.firn.failure.Secrets;
import java.io.PrintWriter;

/** Hides secrets in each text that it is given. Errors that the warehouse quotes may hold one. */
public final class DiscreetWriter extends PrintWriter {
    private final PrintWriter target;

    public DiscreetWriter(PrintWriter target) {
        super(target);
        this.target = target;
    }

    @Override
    public void write(String text, int start, int length) {
        target.write(Secrets.hide(text.substring(start, start + length)));
    }

    /** The target decides whether a line is flushed. */
    @Override
    public void println() {
        target.println();
    }
}
