/** Tasks and task graphs: their rules, schedules, runs and history. */
@NullMarked
package dev.firn.local.task;

import org.jspecify.annotations.NullMarked;
