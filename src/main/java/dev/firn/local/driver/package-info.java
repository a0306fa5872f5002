/** The JDBC driver for the local warehouse, and the rules for who may hold a state folder. */
@NullMarked
package dev.firn.local.driver;

import org.jspecify.annotations.NullMarked;
