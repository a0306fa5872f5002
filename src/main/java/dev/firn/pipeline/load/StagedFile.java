package dev.firn.pipeline.load;

import dev.firn.intake.CheckedFile;
import dev.firn.intake.Upload;

/** A file of this load, with its name in the feed's folder of the stage and the name for its original. */
record StagedFile(CheckedFile checked, Upload upload, String name, String originalName) {}
