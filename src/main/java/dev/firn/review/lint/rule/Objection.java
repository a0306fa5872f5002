package dev.firn.review.lint.rule;

/**
 * What a rule has to say.
 *
 * @param subject what it is about, in words that stay the same when lines move
 * @param instead the safe alternative, as the rest of a sentence that starts with "Instead:"
 */
public record Objection(Place place, String subject, String what, String consequence, String instead) {}
