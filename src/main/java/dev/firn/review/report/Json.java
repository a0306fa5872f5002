package dev.firn.review.report;

import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Prints JSON that is the same on every platform, with exact decimals. */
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
                        .writeValueAsString(tree)
                + "\n";
    }
}
