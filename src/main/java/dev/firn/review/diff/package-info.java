/** What differs between two states of a project, object by object. */
@NullMarked
package dev.firn.review.diff;

import org.jspecify.annotations.NullMarked;
