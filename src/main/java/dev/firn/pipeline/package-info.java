/**
 * Operates a deployed pipeline: runs it, checks it and corrects it. What there is to run and check is read from the
 * warehouse, so a feed, a task or a check is added by migrations alone.
 */
@NullMarked
package dev.firn.pipeline;

import org.jspecify.annotations.NullMarked;
