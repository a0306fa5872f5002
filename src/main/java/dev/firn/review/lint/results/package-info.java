/** Rules for changes that give wrong results. */
@NullMarked
package dev.firn.review.lint.results;

import org.jspecify.annotations.NullMarked;
