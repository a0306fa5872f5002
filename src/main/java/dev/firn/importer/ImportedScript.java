package dev.firn.importer;

import dev.firn.schema.ddl.DdlStep;
import java.util.List;

/**
 * One migration, before it has a number.
 *
 * @param title the words of its file's name
 * @param purpose its opening comment
 */
record ImportedScript(String title, String purpose, List<DdlStep> steps) {}
