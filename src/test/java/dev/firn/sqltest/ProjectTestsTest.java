package dev.firn.sqltest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import dev.firn.review.ScratchRepository;
import java.io.StringReader;
import java.nio.file.Path;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;
import org.xml.sax.InputSource;

class ProjectTestsTest {
    @TempDir
    Path folder;

    @Test
    void theShippedTestsPassAndSoDoThoseThatNewFeedWrites() {
        ScratchRepository project =
                ScratchRepository.ofShipped(folder).write("parts.csv", "id,day,rate,rev,gone\n1,2026-01-01,1.5,1,no\n");
        project.ok(
                "new",
                "feed",
                "parts",
                "--from",
                folder.resolve("parts.csv").toString(),
                "--version-column",
                "rev",
                "--deleted-column",
                "gone");

        assertThat(project.ok(
                        "test",
                        Path.of(ProjectTests.FOLDER).toAbsolutePath().toString(),
                        folder.resolve(ProjectTests.FOLDER).toString()))
                .contains("gold.sqltest", "parts.sqltest", " 0 failed");
    }

    @Test
    void eachFileStartsAfreshAndAFailureIsReportedAsXml() throws Exception {
        String test = """
                rows core.sales
                id | channel | amount | note
                1  | <web>   | 2.5    | NULL
                2  | <web>   | 1      | 'a|b'

                refresh

                query
                select * from mart.revenue
                ----
                channel | revenue
                <web>   | %s
                """;
        ScratchRepository shop = ScratchRepository.ofShop(folder)
                .write("src/test/sql/a.sqltest", test.formatted("3.50"))
                .write(
                        "src/test/sql/b.sqltest",
                        "\uFEFF" + test.formatted("3.50").replace("\n", "\r\n"))
                .write("src/test/sql/c.sqltest", test.formatted("9\u0001"))
                .write("src/test/sql/d.sqltest", "qeury\nselect 1");

        Outcome outcome = shop.firn("test", "--format", "junit");

        assertThat(outcome.exit()).as(outcome.err()).isEqualTo(1);
        Element suite = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(outcome.out())))
                .getDocumentElement();
        assertThat(suite.getAttribute("tests") + " " + suite.getAttribute("failures"))
                .isEqualTo("4 2");
        assertThat(suite.getTextContent()).contains("c.sqltest:8", "+ <web> | 3.50", "d.sqltest:1: unknown record");
        assertThat(folder.resolve(".firn")).doesNotExist();
        assertThat(shop.firn("test", "nowhere").exit()).isEqualTo(2);
    }
}
