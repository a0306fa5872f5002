package dev.firn.warehouse;

import dev.firn.sql.Name;

/** The schemas that {@code firn doctor} works in. Deploys and the operator's commands pass over what is in them. */
public final class ScratchSchemas {
    public static final String PREFIX = "FIRN_DOCTOR_";

    private ScratchSchemas() {}

    static boolean hold(Name object) {
        return object.parent().last().startsWith(PREFIX);
    }
}
