/**
 * Translates Snowflake queries and expressions to DuckDB. Every name is resolved and every expression typed here, so
 * DuckDB's own rules for case, casts and arithmetic never decide a result, and nothing unknown is passed through.
 */
@NullMarked
package dev.firn.local.query;

import org.jspecify.annotations.NullMarked;
