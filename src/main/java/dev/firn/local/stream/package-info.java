/** Streams: an offset into a table's changes, which moves when a transaction that read it in DML commits. */
@NullMarked
package dev.firn.local.stream;

import org.jspecify.annotations.NullMarked;
