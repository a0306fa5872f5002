/** The project folder: its environments and its migration files. Nothing here opens a connection. */
@NullMarked
package dev.firn.project;

import org.jspecify.annotations.NullMarked;
