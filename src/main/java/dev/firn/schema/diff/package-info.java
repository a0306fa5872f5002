/** The one comparison of two schemas, and the typed changes that it returns. */
@NullMarked
package dev.firn.schema.diff;

import org.jspecify.annotations.NullMarked;
