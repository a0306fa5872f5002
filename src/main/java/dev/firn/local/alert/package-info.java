/** Alerts, and the notifications that they and procedures send. Nothing is sent: it is recorded. */
@NullMarked
package dev.firn.local.alert;

import org.jspecify.annotations.NullMarked;
