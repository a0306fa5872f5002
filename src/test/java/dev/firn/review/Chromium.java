package dev.firn.review;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A real browser, in dark mode. A test that needs it is skipped where it is not installed. */
public final class Chromium {
    private Chromium() {}

    /** Opens a page in the folder, and returns the JSON that its script leaves in the element {@code seen}. */
    public static JsonNode probe(Path folder, String html) throws IOException, InterruptedException {
        Path page = folder.resolve("dom.html");
        ProcessBuilder builder = new ProcessBuilder(
                        "chromium",
                        "--headless",
                        "--no-sandbox",
                        "--disable-gpu",
                        "--allow-file-access-from-files",
                        // No name resolves, so the browser's own services reach nothing.
                        "--host-resolver-rules=MAP * ~NOTFOUND",
                        "--no-proxy-server",
                        "--disable-background-networking",
                        "--blink-settings=preferredColorScheme=0",
                        "--user-data-dir=" + folder.resolve("profile"),
                        "--dump-dom",
                        Files.writeString(folder.resolve("probe.html"), html)
                                .toUri()
                                .toString())
                .redirectOutput(page.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        assumeTrue(
                Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                        .anyMatch(place -> Files.isExecutable(Path.of(place, "chromium"))),
                "Chromium is not installed");
        Process browser = builder.start();
        try {
            assertThat(browser.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            browser.destroy();
        }
        return JsonMapper.shared()
                .readTree(Files.readString(page)
                        .split("<pre id=\"seen\">|</pre>", -1)[1]
                        .replace("&lt;", "<")
                        .replace("&gt;", ">")
                        .replace("&amp;", "&"));
    }
}
