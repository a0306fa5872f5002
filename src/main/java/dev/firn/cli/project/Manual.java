package dev.firn.cli.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.cli.common.Bundle;
import java.io.IOException;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;

/** The docs and the changelog that the program carries, for a project that has no checkout of Firn beside it. */
final class Manual {
    static final String CHANGELOG = "changelog";

    private Manual() {}

    /** Each page by its name. A link to another page has become the command that shows it. */
    static SortedMap<String, String> pages() throws IOException {
        SortedMap<String, String> pages = new TreeMap<>();
        Bundle.classPathFiles("dev/firn/manual/")
                .forEach((path, content) -> pages.put(name(path), withoutLinks(new String(content, UTF_8))));
        return pages;
    }

    /** Of a page, however its file is spelled. */
    static String name(String path) {
        return path.toLowerCase(Locale.ROOT).replaceAll(".*/|\\.md$", "");
    }

    private static String withoutLinks(String page) {
        return page.replace("CHANGELOG.md)", CHANGELOG + ".md)")
                .replaceAll(
                        "\\[([^\\[\\]]+)]\\((?:docs/|\\.\\./)?([a-z0-9-]+)\\.md(?:#[^)]*)?\\)", "$1 (`firn docs $2`)")
                .replaceAll("\\[([^\\[\\]]+)]\\(#[^)]*\\)", "$1");
    }
}
