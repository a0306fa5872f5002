package dev.firn.sql.tree;

/** One parsed statement. {@code Parser} makes them; {@link Trees} walks them. */
public sealed interface Statement permits Query, Dml, Create, Alter, Command, Staging, Block {}
