/** Files: stages, file formats, COPY in both directions, and pipes. */
@NullMarked
package dev.firn.local.stage;

import org.jspecify.annotations.NullMarked;
