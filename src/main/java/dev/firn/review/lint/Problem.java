package dev.firn.review.lint;

/**
 * What a rule has to say.
 *
 * @param subject what it is about, in words that stay the same when lines move
 * @param instead the safe alternative, as the rest of a sentence that starts with "Instead:"
 */
record Problem(Place place, String subject, String what, String consequence, String instead) {}
