package dev.firn.feed;

import com.github.mustachejava.DefaultMustacheFactory;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Fills the templates beside this class. Nothing is escaped: only checked names and made-up values reach them. */
final class Templates {
    private static final int WIDTH = 100;
    private static final Pattern LIST_OF_NAMES = Pattern.compile("( +)(?!(?:select|insert|order) )[\\w. ]+,[\\w., ]+");

    private static final DefaultMustacheFactory FACTORY = new DefaultMustacheFactory("dev/firn/feed") {
        @Override
        public void encode(String value, Writer writer) {
            try {
                writer.write(value);
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    };

    private Templates() {}

    static String file(String name, Map<String, Object> model) {
        return FACTORY.compile(name + ".mustache")
                .execute(new StringWriter(), model)
                .toString()
                .lines()
                .map(line -> wrapped(line) + "\n")
                .collect(Collectors.joining());
    }

    private static String wrapped(String line) {
        int comma = line.lastIndexOf(", ", WIDTH - 1);
        if (line.length() <= WIDTH || comma < 0 || !LIST_OF_NAMES.matcher(line).matches()) {
            return line;
        }
        String indent = " ".repeat(line.length() - line.stripLeading().length());
        return line.substring(0, comma + 1) + "\n" + wrapped(indent + line.substring(comma + 2));
    }
}
