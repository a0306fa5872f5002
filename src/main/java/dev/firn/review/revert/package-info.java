/** Works out the change that undoes a commit going forward, in a copy of the project. */
@NullMarked
package dev.firn.review.revert;

import org.jspecify.annotations.NullMarked;
