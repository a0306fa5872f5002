/** The state folder: one DuckDB file that holds the rows, the catalog and the history, and transactions over it. */
@NullMarked
package dev.firn.local.store;

import org.jspecify.annotations.NullMarked;
