/** Numbers, times and currencies as people write them, and the conventions that a file's values add up to. */
@NullMarked
package dev.firn.intake.value;

import org.jspecify.annotations.NullMarked;
