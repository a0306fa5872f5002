/** The one way in which Firn says that something could not be done. */
@NullMarked
package dev.firn.failure;

import org.jspecify.annotations.NullMarked;
