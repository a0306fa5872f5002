/** Lineage: where rows come from and go to, as the migrations have it. */
@NullMarked
package dev.firn.review.graph;

import org.jspecify.annotations.NullMarked;
