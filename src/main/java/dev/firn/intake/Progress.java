package dev.firn.intake;

/** Hears how far a load has come. A step lasts until the next one starts. */
public interface Progress {
    Progress NONE = new Progress() {
        @Override
        public void start(String step, long totalBytes) {}

        @Override
        public void advance(long bytes) {}
    };

    void start(String step, long totalBytes);

    void advance(long bytes);
}
