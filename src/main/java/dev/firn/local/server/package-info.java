/** A loopback HTTP server that speaks as much of Snowflake's client protocol as its JDBC driver needs. */
@NullMarked
package dev.firn.local.server;

import org.jspecify.annotations.NullMarked;
