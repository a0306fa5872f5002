/** The page that says what each column means, where it comes from, and who changed it. */
@NullMarked
package dev.firn.review.page;

import org.jspecify.annotations.NullMarked;
