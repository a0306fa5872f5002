package dev.firn.review.report;

import dev.firn.failure.Secrets;
import java.util.stream.IntStream;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Prints JSON that is the same on every platform, with exact decimals and no secret. */
public final class Json {
    private Json() {}

    public static String print(JsonNode tree) {
        DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
        Separators separators = Separators.createDefaultInstance()
                .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                .withArrayEmptySeparator("");
        return JsonMapper.shared()
                        .writer()
                        .with(new DefaultPrettyPrinter(separators)
                                .withArrayIndenter(indenter)
                                .withObjectIndenter(indenter))
                        .with(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
                        .writeValueAsString(hidden(tree.deepCopy()))
                + "\n";
    }

    private static JsonNode hidden(JsonNode node) {
        if (node instanceof ObjectNode object) {
            object.properties().forEach(field -> field.setValue(hidden(field.getValue())));
        } else if (node instanceof ArrayNode array) {
            IntStream.range(0, array.size()).forEach(index -> array.set(index, hidden(array.get(index))));
        }
        return node.isString() ? StringNode.valueOf(Secrets.hide(node.asString())) : node;
    }
}
