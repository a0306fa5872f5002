/** Tries, on a live environment, what the migrations need of it and what Firn assumes of Snowflake. */
@NullMarked
package dev.firn.doctor;

import org.jspecify.annotations.NullMarked;
