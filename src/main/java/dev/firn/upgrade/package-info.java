/** Brings a project that {@code firn init} wrote up to this program, by a three-way merge. */
@NullMarked
package dev.firn.upgrade;

import org.jspecify.annotations.NullMarked;
