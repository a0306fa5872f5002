/** Zero-copy clones of an environment's database, in which nothing runs by itself and nothing leads back out. */
@NullMarked
package dev.firn.clone;

import org.jspecify.annotations.NullMarked;
