/** Finds a file's header and settles which of its cells fill which columns of the feed. */
@NullMarked
package dev.firn.intake.columns;

import org.jspecify.annotations.NullMarked;
