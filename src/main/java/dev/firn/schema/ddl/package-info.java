/** Writes SQL: an object as it stands, and the statements that bring about a difference. */
@NullMarked
package dev.firn.schema.ddl;

import org.jspecify.annotations.NullMarked;
