/** Snowflake SQL as data: tokens, names, statements and their positions. Nothing here runs a statement. */
@NullMarked
package dev.firn.sql;

import org.jspecify.annotations.NullMarked;
