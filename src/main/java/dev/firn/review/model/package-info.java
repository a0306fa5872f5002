/** What the migrations build, worked out from their text alone: objects, their columns, and what uses what. */
@NullMarked
package dev.firn.review.model;

import org.jspecify.annotations.NullMarked;
