/** Delimited text, JSON, Parquet and workbooks as rows of text. Libraries do the parsing; nothing here knows a feed. */
@NullMarked
package dev.firn.intake.format;

import org.jspecify.annotations.NullMarked;
