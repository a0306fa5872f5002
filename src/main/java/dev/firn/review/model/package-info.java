/** A project as one commit has it, and the change between two such states. */
@NullMarked
package dev.firn.review.model;

import org.jspecify.annotations.NullMarked;
