/** The rehearsal: an upgrade tried in throwaway local warehouses, with rows in flight. */
@NullMarked
package dev.firn.review.rehearsal;

import org.jspecify.annotations.NullMarked;
