/** What every command shares: options, the project, exit codes. */
@NullMarked
package dev.firn.cli.common;

import org.jspecify.annotations.NullMarked;
