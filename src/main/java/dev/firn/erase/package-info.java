/** Removes a person from the feeds' tables and staged files, and says what it could not reach. */
@NullMarked
package dev.firn.erase;

import org.jspecify.annotations.NullMarked;
