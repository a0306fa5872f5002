/** Reads and runs {@code .sqltest} files: a project's own under {@code firn test}, and the engine's in the build. */
@NullMarked
package dev.firn.sqltest;

import org.jspecify.annotations.NullMarked;
