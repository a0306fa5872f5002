package dev.firn.pipeline.load;

import dev.firn.intake.check.CheckedFile;
import dev.firn.intake.check.PreparedCsv;

/** A file of this load, with its name in the feed's folder of the stage and the name for its original. */
record OutgoingFile(CheckedFile checked, PreparedCsv csv, String name, String originalName) {
    ExportOrder.Export asExport() {
        return new ExportOrder.Export(checked.path(), csv.times().latest());
    }

    /** A clean file is its own original, and one with withheld columns must not leave the machine. */
    boolean keepsOriginal() {
        return csv.converted() && !checked.withholdsColumns();
    }
}
