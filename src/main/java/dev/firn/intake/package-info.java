/**
 * A user's file in, CSV that the pipeline's SQL reads in only one way out.
 *
 * <p>{@link dev.firn.intake.Intake} checks a file in one pass and decides its conventions from all of its rows. Only a
 * file that needs converting is read again. Memory does not grow with the file.
 */
@NullMarked
package dev.firn.intake;

import org.jspecify.annotations.NullMarked;
