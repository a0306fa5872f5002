/** Deploys as much of a history as the engine can run, with stand-ins for the objects that no migration makes. */
@NullMarked
package dev.firn.review.setaside;

import org.jspecify.annotations.NullMarked;
