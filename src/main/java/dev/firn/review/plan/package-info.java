/** The plan: what a deploy would do, in order, worked out without doing it. */
@NullMarked
package dev.firn.review.plan;

import org.jspecify.annotations.NullMarked;
