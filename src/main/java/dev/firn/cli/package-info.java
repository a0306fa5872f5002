/** The command line: arguments, printing and exit codes. */
@NullMarked
package dev.firn.cli;

import org.jspecify.annotations.NullMarked;
