/** Compares a database's objects with those that its applied migrations make on the engine. */
@NullMarked
package dev.firn.review.drift;

import org.jspecify.annotations.NullMarked;
