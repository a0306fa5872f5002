package dev.firn.local.server;

import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** A JSON object of the protocol. Uses Jackson's streaming layer alone, since its mapper is slow to start. */
final class WireJson {
    private static final JsonFactory FACTORY = new JsonFactory();

    private final Map<String, @Nullable Object> members = new LinkedHashMap<>();

    /** Reads an object; its scalars all become text. Anything but an object has no members. */
    static WireJson parse(byte[] text) {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), text)) {
            return parser.nextToken() == JsonToken.START_OBJECT ? readObject(parser) : new WireJson();
        }
    }

    WireJson with(String name, @Nullable Object value) {
        members.put(name, value);
        return this;
    }

    @Nullable
    Object value(String name) {
        return members.get(name);
    }

    String text(String name) {
        return members.get(name) instanceof String text ? text : "";
    }

    WireJson object(String name) {
        return members.get(name) instanceof WireJson object ? object : new WireJson();
    }

    List<String> names() {
        return List.copyOf(members.keySet());
    }

    void writeTo(OutputStream out) {
        try (JsonGenerator generator = FACTORY.createGenerator(ObjectWriteContext.empty(), out)) {
            write(generator, this);
        }
    }

    private static WireJson readObject(JsonParser parser) {
        WireJson object = new WireJson();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String name = parser.currentName();
            parser.nextToken();
            object.with(name, read(parser));
        }
        return object;
    }

    private static @Nullable Object read(JsonParser parser) {
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            return readObject(parser);
        }
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            List<@Nullable Object> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(read(parser));
            }
            return items;
        }
        return parser.currentToken() == JsonToken.VALUE_NULL ? null : parser.getString();
    }

    private static void write(JsonGenerator generator, @Nullable Object value) {
        if (value == null) {
            generator.writeNull();
        } else if (value instanceof WireJson object) {
            generator.writeStartObject();
            object.members.forEach((name, member) -> write(generator.writeName(name), member));
            generator.writeEndObject();
        } else if (value instanceof List<?> items) {
            generator.writeStartArray();
            items.forEach(item -> write(generator, item));
            generator.writeEndArray();
        } else if (value instanceof Boolean flag) {
            generator.writeBoolean(flag);
        } else if (value instanceof Number number) {
            generator.writeNumber(number.longValue());
        } else {
            generator.writeString(value.toString());
        }
    }
}
