/** {@code firn check}: lint, the schema folder, the plan, the tests and the rehearsal, with one verdict. */
@NullMarked
package dev.firn.gate;

import org.jspecify.annotations.NullMarked;
