/** Reads a statement into the records of {@code tree}. {@link dev.firn.sql.parse.Parser} is the way in. */
@NullMarked
package dev.firn.sql.parse;

import org.jspecify.annotations.NullMarked;
