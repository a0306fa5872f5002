/** Rules for changes that make a file unsafe to keep or to deploy. */
@NullMarked
package dev.firn.review.lint.hygiene;

import org.jspecify.annotations.NullMarked;
