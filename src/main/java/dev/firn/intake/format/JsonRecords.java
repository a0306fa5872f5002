package dev.firn.intake.format;

import dev.firn.intake.Progress;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.Text;
import dev.firn.intake.format.RecordSource.NestedRecord;
import dev.firn.intake.format.RecordSource.RecordCursor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;

/** JSON lines, arrays of objects, or one array in an envelope such as {"data": [...]}, as an API answers. */
final class JsonRecords implements RecordSource {
    private static final List<String> ENVELOPES = List.of("data", "results", "records", "rows", "value");

    private final Path file;
    private final Decoding decoding;
    private final @Nullable String envelope;

    JsonRecords(Path file, Decoding decoding, String subject) throws IOException {
        this.file = file;
        this.decoding = decoding;
        envelope = findEnvelope(subject);
    }

    /** Only a file that is one object has an envelope. */
    private @Nullable String findEnvelope(String subject) throws IOException {
        try (JsonParser parser = parser(Progress.NONE)) {
            String found = null;
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return null;
            }
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                boolean likely = name.equalsIgnoreCase(subject) || ENVELOPES.contains(name.toLowerCase(Locale.ROOT));
                if (parser.nextToken() == JsonToken.START_ARRAY && likely && found == null) {
                    found = name;
                }
                parser.skipChildren();
            }
            return parser.nextToken() == null ? found : null;
        } catch (JacksonException failure) {
            throw refusal(failure, 1);
        }
    }

    private JsonParser parser(Progress progress) throws IOException {
        return JsonTrees.PARSERS.createParser(ObjectReadContext.empty(), decoding.open(progress));
    }

    private RefusedFileException refusal(JacksonException failure, long recordLine) {
        long line = failure.getLocation() == null ? 0 : failure.getLocation().getLineNr();
        return JsonTrees.refusal(file + ":" + Math.max(line, recordLine), failure);
    }

    @Override
    public String form() {
        return envelope == null ? "JSON records" : "the JSON records under " + Text.quoted(envelope);
    }

    @Override
    public RecordCursor open(Progress progress) throws IOException {
        JsonParser parser = parser(progress);
        return new RecordCursor() {
            private long line;

            @Override
            public @Nullable NestedRecord next() {
                try {
                    JsonToken token = line == 0 && envelope != null ? enterEnvelope() : parser.nextToken();
                    // A null is how Kafka's tools write a tombstone, which follows a deletion and says no more.
                    while (token == JsonToken.VALUE_NULL
                            || (envelope == null && (token == JsonToken.START_ARRAY || token == JsonToken.END_ARRAY))) {
                        token = parser.nextToken();
                    }
                    if (token == null || token == JsonToken.END_ARRAY) {
                        return null;
                    }
                    line = parser.currentTokenLocation().getLineNr();
                    if (token != JsonToken.START_OBJECT) {
                        throw new RefusedFileException(
                                file,
                                line,
                                "damaged-json",
                                Text.quoted(parser.getString()) + " stands where a record should.",
                                "export each record as an object with named members.");
                    }
                    return new NestedRecord(line, JsonTrees.read(parser, text -> decoding.inspect(line, text)));
                } catch (JacksonException failure) {
                    throw refusal(failure, line);
                }
            }

            private JsonToken enterEnvelope() {
                parser.nextToken();
                while (!parser.nextName().equals(envelope)) {
                    parser.nextToken();
                    parser.skipChildren();
                }
                parser.nextToken();
                return parser.nextToken();
            }

            @Override
            public void close() {
                parser.close();
            }
        };
    }
}
