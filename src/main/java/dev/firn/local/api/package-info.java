/** The local engine as its callers see it: a statement goes in, a result or an error comes out. */
@NullMarked
package dev.firn.local.api;

import org.jspecify.annotations.NullMarked;
