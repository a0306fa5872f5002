/** What DuckDB calls back into Java for, where its own functions would not give Snowflake's answer. */
@NullMarked
package dev.firn.local.computed;

import org.jspecify.annotations.NullMarked;
