/** Lint: one class for each rule, judging parsed statements against the objects that the history has built. */
@NullMarked
package dev.firn.review.lint;

import org.jspecify.annotations.NullMarked;
