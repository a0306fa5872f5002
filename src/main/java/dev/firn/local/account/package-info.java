/** Databases, schemas, warehouses, roles and grants; session commands; and the INFORMATION_SCHEMA views. */
@NullMarked
package dev.firn.local.account;

import org.jspecify.annotations.NullMarked;
