package dev.firn.local.store;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The names under which a record is kept in the state folder, as in {@code "stream(table_id, table_name)"}: its own,
 * then one for each component, in order. They are the format, so they never change, whatever Java calls things.
 *
 * <p>A field may be added. Where a folder lacks it, it reads as null, zero, false or empty.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Stored {
    String value();
}
