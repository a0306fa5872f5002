/** Writes a database that already exists as migrations. */
@NullMarked
package dev.firn.importer;

import org.jspecify.annotations.NullMarked;
