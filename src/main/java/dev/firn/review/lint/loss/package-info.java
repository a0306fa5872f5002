/** Rules for changes that lose data. */
@NullMarked
package dev.firn.review.lint.loss;

import org.jspecify.annotations.NullMarked;
