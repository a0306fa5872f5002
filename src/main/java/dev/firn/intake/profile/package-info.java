/** Options kept under a name, in {@code env/profiles}. */
@NullMarked
package dev.firn.intake.profile;

import org.jspecify.annotations.NullMarked;
