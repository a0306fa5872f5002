/** The commands that give direct access to a warehouse. */
@NullMarked
package dev.firn.cli.sql;

import org.jspecify.annotations.NullMarked;
