/** Stored SQL: views, scalar functions, procedures and the Snowflake Scripting in which those are written. */
@NullMarked
package dev.firn.local.routine;

import org.jspecify.annotations.NullMarked;
