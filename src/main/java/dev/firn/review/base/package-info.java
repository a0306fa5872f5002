/** What a change is compared with: another commit, or what a database has applied. */
@NullMarked
package dev.firn.review.base;

import org.jspecify.annotations.NullMarked;
