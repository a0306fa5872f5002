/** The commands that deploy migrations and control tasks. */
@NullMarked
package dev.firn.cli.deploy;

import org.jspecify.annotations.NullMarked;
