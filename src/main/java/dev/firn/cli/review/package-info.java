/** The commands that review a change. */
@NullMarked
package dev.firn.cli.review;

import org.jspecify.annotations.NullMarked;
