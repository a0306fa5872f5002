package dev.firn.deploy;

import java.io.Reader;
import java.io.StringReader;
import java.util.Collection;
import java.util.Map;
import org.flywaydb.core.api.ResourceProvider;
import org.flywaydb.core.api.resource.LoadableResource;

/** Flyway's files, with other texts for some of them. */
record SubstitutedScripts(ResourceProvider files, Map<String, String> texts) implements ResourceProvider {
    @Override
    public LoadableResource getResource(String name) {
        return files.getResource(name);
    }

    @Override
    public Collection<LoadableResource> getResources(String prefix, String[] suffixes) {
        return files.getResources(prefix, suffixes).stream()
                .map(this::substituted)
                .toList();
    }

    private LoadableResource substituted(LoadableResource file) {
        String text = texts.get(file.getFilename());
        return text == null
                ? file
                : new LoadableResource() {
                    @Override
                    public Reader read() {
                        return new StringReader(text);
                    }

                    @Override
                    public String getAbsolutePath() {
                        return file.getAbsolutePath();
                    }

                    @Override
                    public String getAbsolutePathOnDisk() {
                        return file.getAbsolutePathOnDisk();
                    }

                    @Override
                    public String getFilename() {
                        return file.getFilename();
                    }

                    @Override
                    public String getRelativePath() {
                        return file.getRelativePath();
                    }
                };
    }
}
