package dev.firn.review.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.review.Chromium;
import dev.firn.review.ScratchRepository;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Opens a real plan in Chromium, in a frame as wide as a phone, and asks the browser what it shows. */
class HtmlTest {
    private static final String MARKUP = "</title></pre><img src=x onerror=alert(1)>";
    private static final String PROBE = """
            <iframe id="frame" src="plan.html" style="width: 360px; height: 640px; border: 0"></iframe><pre id="seen"></pre>
            <script>
            onload = () => {
              const page = frame.contentDocument, style = element => frame.contentWindow.getComputedStyle(element);
              const boxes = [...page.querySelectorAll('g')].map(g => [...g.querySelectorAll('rect, text')].map(e => e.getBoundingClientRect()));
              const apart = (a, b) => a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top;
              seen.textContent = JSON.stringify({
                first: page.body.firstElementChild.textContent,
                scrollsSideways: page.documentElement.scrollWidth > page.documentElement.clientWidth,
                hiddenCells: [...page.querySelectorAll('td')].filter(cell => cell.getBoundingClientRect().right > 360).length,
                active: page.querySelectorAll('script, img, link, a, iframe, [src], [href]').length,
                requests: frame.contentWindow.performance.getEntriesByType('resource').length,
                showsMarkupAsText: page.body.innerText.includes('onerror=alert(1)'),
                boxes: boxes.length,
                overlaps: boxes.filter(a => boxes.some(b => a !== b && !apart(a[0], b[0]))).length,
                spills: boxes.filter(([box, ...texts]) => texts.some(text => text.width > box.width)).length,
                fills: new Set([...page.querySelectorAll('rect')].map(box => style(box).fill)).size,
                background: style(page.body).backgroundColor});
            };
            </script>""";

    @TempDir
    Path folder;

    @Test
    void aPlanIsReadableOnAPhoneInTheDarkAndItsTextStaysText() throws IOException, InterruptedException {
        ScratchRepository shop = ScratchRepository.ofShop(folder.resolve("shop"))
                .edit("migrations/R__100_revenue.sql", "sum(amount)", "max(amount)")
                .write(
                        "migrations/V2__next.sql",
                        "create table core.\"%s\" (id int);\n-- firn:allow table-dropped %s\ndrop table core.drafts;"
                                .formatted(MARKUP, MARKUP));
        shop.ok(
                "plan",
                "--base",
                "main",
                "--format",
                "html",
                "--output",
                folder.resolve("plan.html").toString());

        JsonNode seen = Chromium.probe(folder, PROBE);

        assertThat(seen.get("first").asString()).isEqualTo("Plan: ready to deploy");
        assertThat(seen.get("scrollsSideways").asBoolean()).isFalse();
        assertThat(seen.get("showsMarkupAsText").asBoolean()).isTrue();
        assertThat(List.of("hiddenCells", "active", "requests", "overlaps", "spills"))
                .allSatisfy(key -> assertThat(seen.get(key).asInt()).as(key).isZero());
        assertThat(seen.get("boxes").asInt()).isEqualTo(10);
        assertThat(seen.get("fills").asInt())
                .as("unmarked, changed and affected")
                .isEqualTo(3);
        assertThat(seen.get("background").asString()).isEqualTo("rgb(13, 17, 23)");
    }

    @Test
    void aStatusIsColouredByHealth() {
        ScratchRepository shop = ScratchRepository.ofShop(folder);
        shop.ok("migrate");
        shop.ok("sql", "alter task ops.collect suspend");

        assertThat(shop.firn("status", "--format", "html").out())
                .contains("<h1 class=\"failed\">local has 1 problem.")
                .containsPattern("<g class=\"failing\"[^>]*><title>ops.collect<")
                .containsPattern("<g class=\"healthy\"[^>]*><title>mart.revenue<");
        assertThat(shop.ok("graph", "--format", "html")).contains("<title>core.sales_stream<");
    }
}
