/** Tables: their definitions, the DML that changes their rows, and the log from which changes are read. */
@NullMarked
package dev.firn.local.table;

import org.jspecify.annotations.NullMarked;
