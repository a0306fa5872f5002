/** The commands that write project files. */
@NullMarked
package dev.firn.cli.project;

import org.jspecify.annotations.NullMarked;
