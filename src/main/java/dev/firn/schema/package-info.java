/** What a database holds: one value, from replayed migrations or from a connection. */
@NullMarked
package dev.firn.schema;

import org.jspecify.annotations.NullMarked;
