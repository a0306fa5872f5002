/** Which migration and which commit made or changed each object and column, and when that was deployed. */
@NullMarked
package dev.firn.review.history;

import org.jspecify.annotations.NullMarked;
