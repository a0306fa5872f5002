package dev.firn.intake.format;

import dev.firn.intake.Limits;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.Text;
import dev.firn.intake.format.RecordSource.JsonWord;
import dev.firn.intake.format.RecordSource.Numeral;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Reads one JSON object into maps and lists, within the limits. Numbers keep their text, so no digit is lost. */
final class JsonTrees {
    static final JsonFactory PARSERS = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.NESTING)
                    .maxStringLength(Limits.ROW_CHARACTERS)
                    .build())
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    private final JsonParser parser;
    private final Consumer<String> onText;
    private long characters;

    private JsonTrees(JsonParser parser, Consumer<String> onText) {
        this.parser = parser;
        this.onText = onText;
    }

    /** The object at whose opening brace the parser stands. */
    static Map<String, Object> read(JsonParser parser, Consumer<String> onText) {
        return new JsonTrees(parser, onText).object();
    }

    private Map<String, Object> object() {
        Map<String, Object> members = new LinkedHashMap<>();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            characters += name.length();
            members.put(name, value(parser.nextToken()));
        }
        return members;
    }

    private Object value(JsonToken token) {
        if (++characters > Limits.ROW_CHARACTERS) {
            throw new StreamConstraintsException("record too long");
        }
        if (token == JsonToken.START_OBJECT) {
            return object();
        }
        if (token == JsonToken.START_ARRAY) {
            List<Object> elements = new ArrayList<>();
            for (JsonToken next = parser.nextToken(); next != JsonToken.END_ARRAY; next = parser.nextToken()) {
                elements.add(value(next));
            }
            return elements;
        }
        if (token == JsonToken.VALUE_NULL) {
            return JsonWord.NULL;
        }
        String text = parser.getString();
        characters += text.length();
        if (token.isBoolean()) {
            return token == JsonToken.VALUE_TRUE ? JsonWord.TRUE : JsonWord.FALSE;
        }
        if (token.isNumeric()) {
            // Data frames write NaN for a gap.
            return text.equals("NaN") ? JsonWord.NULL : new Numeral(text);
        }
        onText.accept(text);
        return text;
    }

    /** A value as JSON, with every digit. A string that holds an object or an array is taken for that. */
    static String json(Object value) {
        if (value instanceof String text && holdsJson(text)) {
            return text;
        }
        StringWriter json = new StringWriter();
        try (JsonGenerator generator = PARSERS.createGenerator(ObjectWriteContext.empty(), json)) {
            write(value, generator);
        }
        return json.toString();
    }

    private static boolean holdsJson(String text) {
        try (JsonParser parser = PARSERS.createParser(ObjectReadContext.empty(), text)) {
            JsonToken first = parser.nextToken();
            return first != null
                    && first.isStructStart()
                    && parser.skipChildren().nextToken() == null;
        } catch (JacksonException onlyText) {
            return false;
        }
    }

    private static void write(Object value, JsonGenerator generator) {
        if (value instanceof Map<?, ?> members) {
            generator.writeStartObject();
            members.forEach((name, member) -> write(member, generator.writeName((String) name)));
            generator.writeEndObject();
        } else if (value instanceof List<?> elements) {
            generator.writeStartArray();
            elements.forEach(element -> write(element, generator));
            generator.writeEndArray();
        } else if (value instanceof Numeral number) {
            generator.writeNumber(number.text());
        } else if (value instanceof JsonWord word) {
            generator.writeRawValue(word == JsonWord.NULL ? "null" : word.cell);
        } else {
            generator.writeString((String) value);
        }
    }

    static RefusedFileException tooLarge(String place) {
        return Limits.exceeded(
                place,
                "A record is over 1 MiB, or nested more than " + Limits.NESTING + " deep",
                "export one record for each row, as JSON lines or one array, without what you do not need.");
    }

    /** The refusal for what the parser threw at this place. */
    static RefusedFileException refusal(String place, JacksonException failure) {
        if (failure instanceof StreamConstraintsException) {
            return tooLarge(place);
        }
        return new RefusedFileException(
                place,
                "damaged-json",
                "This is not valid JSON: "
                        + Text.printable(failure.getOriginalMessage().replaceFirst("(?s) ?\\((for|start marker).*", ""))
                        + ".",
                "correct it, or export the file again. If this is the last line, the file may have been cut short.");
    }
}
