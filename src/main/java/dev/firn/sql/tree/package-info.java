/** Statements and their parts, as records. Nothing here reads text or runs a statement. */
@NullMarked
package dev.firn.sql.tree;

import org.jspecify.annotations.NullMarked;
