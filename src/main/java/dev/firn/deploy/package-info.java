/**
 * Flyway's set-up and the callback that makes a deploy safe beside a running pipeline: one deploy at a time, task
 * graphs paused and restored, dynamic tables refreshed. Only {@link dev.firn.deploy.FirnCallback} is public API.
 */
@NullMarked
package dev.firn.deploy;

import org.jspecify.annotations.NullMarked;
