/** Rules for changes that cost money, or fail in silence. */
@NullMarked
package dev.firn.review.lint.cost;

import org.jspecify.annotations.NullMarked;
