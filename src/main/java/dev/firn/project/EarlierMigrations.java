package dev.firn.project;

import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.internal.resource.ResourceName;
import org.flywaydb.core.internal.resource.ResourceNameParser;

/** Reads the texts that migrations once had, with today's settings. Nobody can mend such a text, so none is refused. */
public final class EarlierMigrations {
    private final Configuration configuration;
    private final ResourceNameParser names;
    private final Pattern placeholder;

    EarlierMigrations(Configuration configuration) {
        this.configuration = configuration;
        this.names = new ResourceNameParser(configuration);
        this.placeholder = Pattern.compile(Pattern.quote(configuration.getPlaceholderPrefix()) + "(.+?)"
                + Pattern.quote(configuration.getPlaceholderSuffix()));
    }

    public boolean isRepeatable(Path file) {
        ResourceName name = names.parse(String.valueOf(file.getFileName()));
        return name.isValid() && name.getPrefix().equals(configuration.getRepeatableSqlMigrationPrefix());
    }

    /** A placeholder that no longer has a value stands for its own name. */
    public Migration read(Path file, byte[] content) {
        String source = new String(content, configuration.getEncoding())
                .replaceFirst("^\uFEFF", "")
                .replace("\r\n", "\n");
        String sql = !configuration.isPlaceholderReplacement()
                ? source
                : placeholder
                        .matcher(source)
                        .replaceAll(found -> Matcher.quoteReplacement(value(found.group(), found.group(1), file)));
        ResourceName name = names.parse(String.valueOf(file.getFileName()));
        return name.isValid()
                ? new Migration(file, Optional.ofNullable(name.getVersion()), name.getDescription(), source, sql)
                : new Migration(file, Optional.empty(), String.valueOf(file.getFileName()), source, sql);
    }

    private String value(String written, String key, Path file) {
        try {
            return Migrations.fill(written, file, configuration);
        } catch (ProjectException unset) {
            return key.replaceAll("\\W", "_");
        }
    }
}
