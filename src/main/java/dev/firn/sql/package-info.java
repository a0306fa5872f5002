/** Snowflake SQL as words: tokens, names, types and scripts. {@code parse} makes the records of {@code tree} from them. */
@NullMarked
package dev.firn.sql;

import org.jspecify.annotations.NullMarked;
