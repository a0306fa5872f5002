package dev.firn.sql;

/** One parsed statement. {@link Parser} makes them; {@link Trees} walks them. */
public sealed interface Statement permits Query, Dml, Create, Alter, Command, Staging, Block {}
