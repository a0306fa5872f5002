/** The commands about the schema as a whole. */
@NullMarked
package dev.firn.cli.schema;

import org.jspecify.annotations.NullMarked;
