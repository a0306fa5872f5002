/** Dynamic tables, declarative and custom incremental: their rules, refreshes, schedule and history. */
@NullMarked
package dev.firn.local.dynamic;

import org.jspecify.annotations.NullMarked;
