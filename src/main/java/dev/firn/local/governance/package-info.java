/** Tags, masking policies and row access policies, and putting them on objects and columns. */
@NullMarked
package dev.firn.local.governance;

import org.jspecify.annotations.NullMarked;
