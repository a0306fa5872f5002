package dev.firn.sql.tree;

import dev.firn.sql.Position;

/** SQL kept as text inside a definition, such as a view's query or a task's body, with its place in the script. */
public record Fragment(String text, Position position) {}
