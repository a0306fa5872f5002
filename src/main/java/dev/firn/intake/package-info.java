/**
 * A user's file in, CSV that the pipeline's SQL reads in only one way out. This package holds what the parts share:
 * the feed, the options, the limits and the refusal.
 *
 * <p>{@code format} turns bytes into rows, {@code value} reads one cell, {@code profile} keeps options under a name,
 * {@code columns} matches a header with a feed, and {@code check} takes a whole file through them.
 */
@NullMarked
package dev.firn.intake;

import org.jspecify.annotations.NullMarked;
