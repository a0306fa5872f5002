/** Takes checked files to the stage, and from there into a feed's raw table, once each. */
@NullMarked
package dev.firn.pipeline.load;

import org.jspecify.annotations.NullMarked;
