/** Rules for changes that break a reader, or stop a deploy. */
@NullMarked
package dev.firn.review.lint.breakage;

import org.jspecify.annotations.NullMarked;
