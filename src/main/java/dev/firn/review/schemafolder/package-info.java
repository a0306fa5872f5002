/** The folder {@code schema/}: each object as it stands, and the migration that an edit there asks for. */
@NullMarked
package dev.firn.review.schemafolder;

import org.jspecify.annotations.NullMarked;
