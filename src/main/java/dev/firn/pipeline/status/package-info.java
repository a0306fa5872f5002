/** Whether a pipeline is healthy. One class reads each kind of object, and reports what is wrong with it. */
@NullMarked
package dev.firn.pipeline.status;

import org.jspecify.annotations.NullMarked;
