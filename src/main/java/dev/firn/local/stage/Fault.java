package dev.firn.local.stage;

import dev.firn.local.api.EngineException;
import dev.firn.local.store.Stored;
import org.jspecify.annotations.Nullable;

/**
 * Why a record cannot be loaded.
 *
 * @param code Snowflake's error number
 * @param record counted from one, after the header
 * @param column the target column, if the fault lies in converting to it
 */
@Stored("load_fault(code, message, record, line, character, column)")
record Fault(
        int code,
        String message,
        long record,
        long line,
        long character,
        @Nullable String column) {
    EngineException failure(FileInStage file, String advice) {
        return new EngineException(
                code,
                "22000",
                "%s\n  File '%s', line %d, character %d\n  Row %d%s%s"
                        .formatted(
                                message,
                                file.name(),
                                line,
                                character,
                                record,
                                column == null ? "" : ", column " + column,
                                advice));
    }
}
