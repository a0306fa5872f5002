/** Connections to an environment, and typed answers from SHOW and the history functions. */
@NullMarked
package dev.firn.warehouse;

import org.jspecify.annotations.NullMarked;
