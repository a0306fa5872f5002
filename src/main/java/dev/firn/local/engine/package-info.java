/** Puts the features together into an engine, and runs what is common to all objects: CREATE, ALTER and DROP. */
@NullMarked
package dev.firn.local.engine;

import org.jspecify.annotations.NullMarked;
