/** What a statement does to objects, and what Snowflake lets it do. Lint, the plan, the deploy and the engine share it. */
@NullMarked
package dev.firn.sql.effect;

import org.jspecify.annotations.NullMarked;
