/** What a running statement can see and do, and the points at which each Snowflake feature plugs in. */
@NullMarked
package dev.firn.local.session;

import org.jspecify.annotations.NullMarked;
