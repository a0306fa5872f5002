/** A feed's declaration, and the SQL that is generated from it: what {@code firn new} does. It needs no warehouse. */
@NullMarked
package dev.firn.feed;

import org.jspecify.annotations.NullMarked;
