/** Reviewing a change without an account: lint, plan, rehearsal and lineage, each in a package of its own. */
@NullMarked
package dev.firn.review;

import org.jspecify.annotations.NullMarked;
