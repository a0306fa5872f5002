package dev.firn.review.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.project.Project;
import dev.firn.review.Chromium;
import dev.firn.review.ScratchRepository;
import dev.firn.review.model.Checkout;
import dev.firn.schema.DatabaseObject;
import dev.firn.sql.ObjectKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class SchemaPageTest {
    private static final String MARKUP = "</pre></script><img src=x onerror=alert(1)>";
    private static final String PROBE = """
            <iframe id="frame" src="schema.html" style="width: 360px; height: 640px; border: 0"></iframe><pre id="seen"></pre>
            <script>
            onload = () => {
              const page = frame.contentDocument, view = frame.contentWindow;
              const shown = query => [...page.querySelectorAll(query)].filter(element => element.offsetParent);
              const search = page.querySelector('input');
              search.value = 'KEPT core';
              search.dispatchEvent(new Event('input'));
              const found = shown('nav li a');
              const result = {found: found.map(link => link.textContent)};
              view.location.hash = found[1].hash;
              seen.textContent = JSON.stringify({...result,
                opened: shown('nav, section > h2').map(title => title.firstChild.textContent.trim()),
                row: page.querySelector(':target').innerText,
                scrollsSideways: page.documentElement.scrollWidth > page.documentElement.clientWidth,
                deadLinks: [...page.links].filter(link => link.hash && !page.getElementById(link.hash.slice(1))).length,
                foreign: page.querySelectorAll('[src], [href]:not([href^="#"])').length,
                requests: view.performance.getEntriesByType('resource').length,
                background: view.getComputedStyle(page.body).backgroundColor});
            };
            </script>""";

    @TempDir
    Path folder;

    @Test
    void anAnalystFindsAColumnOnAPhoneInTheDarkAndItsTextStaysText() throws IOException, InterruptedException {
        ScratchRepository project = new ScratchRepository(folder.resolve("project"))
                .write("flyway.conf", "flyway.locations=filesystem:sql\nflyway.placeholders.api_token=made-up-token\n")
                .write("sql/V1__start.sql", """
                        create schema core;
                        create table core.sales (amount int, token varchar comment 'Such as ${api_token}');
                        create view core."%1$s" ("Net #1" comment 'What is kept %1$s') as select amount from core.sales;
                        create task core.fetch as copy into core.sales from 's3://bucket/'
                            credentials = (aws_key_id = 'made-up-id' aws_secret_key = 'made-up-key');
                        """.formatted(MARKUP));
        project.git("init");
        project.git("add", "--all");
        project.git("commit", "--message=" + MARKUP);
        Path page = folder.resolve("schema.html");

        project.ok("schema", "--format", "html", "--output", page.toString());

        assertThat(page)
                .hasContent(project.ok("schema", "--format", "html"))
                .content()
                .contains("test: &lt;/pre&gt;")
                .doesNotContain("made-up", "<img", folder.toString());
        assertThat(project.root().resolve("schema")).doesNotExist();
        JsonNode seen = Chromium.probe(folder, PROBE);
        String view = "core.\"" + MARKUP + "\"";
        assertThat(seen.get("found").valueStream().map(JsonNode::asString)).containsExactly(view, "\"Net #1\"");
        assertThat(seen.get("opened").valueStream().map(JsonNode::asString)).containsExactly(view);
        assertThat(seen.get("row").asString()).contains("What is kept " + MARKUP, "core.sales amount");
        assertThat(seen.get("scrollsSideways").asBoolean()).isFalse();
        assertThat(List.of("deadLinks", "foreign", "requests"))
                .allSatisfy(key -> assertThat(seen.get(key).asInt()).as(key).isZero());
        assertThat(seen.get("background").asString()).isEqualTo("rgb(13, 17, 23)");
    }

    @Test
    void everyShippedTableHasACommentAndSoHasEachColumnOfSilverAndGold() {
        List<DatabaseObject> tables =
                Checkout.read(Project.at(Path.of("")).environment("local")).objects().objects().stream()
                        .filter(object -> object.is(ObjectKind.TABLE) || object.is(ObjectKind.DYNAMIC_TABLE))
                        .toList();

        assertThat(tables).allMatch(table -> table.options().has("COMMENT"));
        assertThat(tables)
                .filteredOn(table -> table.toString().matches("(silver|gold)\\..*"))
                .isNotEmpty()
                .allSatisfy(table -> assertThat(table.shape().columns()).allMatch(column -> column.comment() != null));
    }

    @Test
    void refusesOptionsThatBelongToTheOtherFormat() {
        ScratchRepository project = new ScratchRepository(folder);

        assertThat(project.firn("schema", "--output", "page.html").err()).contains("Add --format html.");
        assertThat(project.firn("schema", "--check", "--format", "html").err()).contains("--check is for the folder");
    }
}
