package dev.firn.intake.format;

import dev.firn.intake.Progress;
import dev.firn.intake.format.ParquetFile.TextCursor;
import java.io.IOException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;

/** Parquet by way of JSON, which keeps each digit of a decimal, and gives times in ISO form. */
record ParquetRecords(ParquetFile file) implements RecordSource {
    static final String FORM = "Parquet records";

    @Override
    public String form() {
        return FORM;
    }

    @Override
    public RecordCursor open(Progress progress) throws IOException {
        TextCursor records = file.open(
                file.columns().stream()
                        .map(column -> column.sql() + " := " + column.value())
                        .collect(Collectors.joining(", ", "to_json(struct_pack(", "))::varchar")),
                0,
                progress);
        return new RecordCursor() {
            @Override
            public @Nullable NestedRecord next() {
                String json = records.next();
                if (json == null) {
                    return null;
                }
                try (JsonParser parser = JsonTrees.PARSERS.createParser(ObjectReadContext.empty(), json)) {
                    parser.nextToken();
                    return new NestedRecord(0, JsonTrees.read(parser, text -> {}));
                } catch (JacksonException failure) {
                    throw JsonTrees.refusal(records.place(), failure);
                }
            }

            @Override
            public void close() throws IOException {
                records.close();
            }
        };
    }
}
