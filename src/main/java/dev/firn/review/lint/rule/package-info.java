/** What a rule is, what it is given to judge, and what it answers. */
@NullMarked
package dev.firn.review.lint.rule;

import org.jspecify.annotations.NullMarked;
