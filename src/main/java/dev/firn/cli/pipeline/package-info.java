/** The commands that load, run and check a deployed pipeline. */
@NullMarked
package dev.firn.cli.pipeline;

import org.jspecify.annotations.NullMarked;
