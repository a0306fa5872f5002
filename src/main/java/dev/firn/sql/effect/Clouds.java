package dev.firn.sql.effect;

import dev.firn.sql.tree.Options;

/** Where a stage keeps its files, which CREATE OR ALTER cannot change. */
public final class Clouds {
    private Clouds() {}

    /** The scheme of the stage's URL in upper case, such as S3; empty for an internal stage. */
    public static String of(Options stage) {
        return stage.word("URL").map(url -> url.split(":", 2)[0]).orElse("");
    }
}
