package dev.firn.pipeline.load;

/** Another load has got in first, with one of these files or one of their staged names. Nothing of this one was kept. */
final class Overtaken extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Overtaken(String sign) {
        super(sign);
    }
}
