/** Rows as a table, CSV or JSON. */
@NullMarked
package dev.firn.cli.print;

import org.jspecify.annotations.NullMarked;
