/** Reports as values, and their rendering. Everything put into one stays text, whatever characters it has. */
@NullMarked
package dev.firn.review.report;

import org.jspecify.annotations.NullMarked;
