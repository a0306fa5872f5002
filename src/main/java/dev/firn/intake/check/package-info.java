/**
 * The passes over a whole file. One decides its conventions from all of its rows, and only a file that needs converting
 * is read again. Memory does not grow with the file.
 */
@NullMarked
package dev.firn.intake.check;

import org.jspecify.annotations.NullMarked;
