package dev.firn.review.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MarkdownTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " -> ", textBlock = """
            V012__add_column.sql -> V012__add_column.sql
            a|b -> a\\|b
            <img src=x> -> \\<img src=x\\>
            ![x](y) -> \\!\\[x\\](y)
            *a* __b__ `c` ~d~ -> \\*a\\* \\_\\_b\\_\\_ \\`c\\` \\~d\\~
            ask @all about #1 -> ask \\@all about \\#1
            https://x.invalid -> https\\://x.invalid
            www.x.invalid -> www\\.x.invalid
            $x$ &amp; -> \\$x\\$ \\&amp;
            /merge -> \\/merge
            - item -> \\- item
            1. item -> 1\\. item
            -12.50 -> \\-12.50
            """)
    void textStaysText(String text, String escaped) {
        assertThat(Markdown.escape(text)).isEqualTo(escaped);
    }

    @Test
    void aValueCannotEndItsRowOrDriveATerminal() {
        Document document = new Document().table(List.of("Value"), List.of(List.of("a\n# b\u001b[2J")));

        assertThat(Markdown.render(document)).isEqualTo("| Value |\n|---|\n| a\\\\n\\# b\\\\u001b\\[2J |\n");
        assertThat(PlainText.render(document)).isEqualTo("  Value\n  a\\n# b\\u001b[2J\n");
    }

    @Test
    void aListingCannotCloseItsFence() {
        assertThat(Markdown.render(new Document().listing("<SQL>", "select '\n```\n';")))
                .isEqualTo("<details><summary>&lt;SQL></summary>\n\n````sql\nselect '\n```\n';\n````\n\n</details>\n");
    }
}
