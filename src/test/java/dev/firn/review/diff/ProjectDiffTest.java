package dev.firn.review.diff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import dev.firn.review.ScratchRepository;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ProjectDiffTest {
    private static final String NEXT = "migrations/V2__next.sql";

    private ScratchRepository shop;

    @BeforeEach
    void start(@TempDir Path folder) {
        shop = ScratchRepository.ofShop(folder);
    }

    @Test
    void showsEachObjectWithItsBodyAsAPatchInEveryFormat() {
        shop.write(NEXT, """
                        alter table core.sales add column tax number(10, 2);
                        drop table core.drafts;
                        grant select on table core.seen to role reader;
                        update core.sales set tax = 0;
                        """)
                .edit("migrations/R__200_views.sql", "select id from", "select id\nfrom")
                .edit(
                        "migrations/R__200_views.sql",
                        "select note from core.sales",
                        "select note from core.sales\nwhere note <> '<b>'")
                .edit("env/local.toml", "10 MINUTES", "1 HOUR");

        assertThat(shop.ok("diff", "HEAD").replaceAll("at \\w{7}", "at ID")).isEqualTo("""
                Diff: 1 removed, 4 changed
                  From HEAD at ID to the work tree, for local.

                table core.drafts, removed:
                    @@ -1,3 +0,0 @@ definition
                    -create table core.drafts (
                    -    id number(38, 0)
                    -)

                table core.sales, changed:
                  - column added: tax number(10, 2)

                table core.seen, changed:
                  - grant added: select on table core.seen to role reader

                view mart.notes, changed:
                    @@ -1 +1,2 @@ query
                     select note from core.sales
                    +where note <> '<b>'

                dynamic table mart.revenue, changed:
                  - target_lag: 10 MINUTES -> 1 HOUR

                Changes to rows:
                  - migrations/V2__next.sql:4 changes rows of core.sales
                """);
        assertThat(shop.ok("diff", "HEAD", "--format", "markdown")).contains("```diff\n@@ -1 +1,2 @@ query\n");
        assertThat(shop.ok("diff", "HEAD", "--format", "html"))
                .contains("<span class=\"passed\">+where note &lt;&gt;")
                .doesNotContain("<b>");
        JsonNode last = JsonMapper.shared()
                .readTree(shop.ok("diff", "HEAD", "--format", "json"))
                .at("/objects/4");
        assertThat(last.at("/name").asString()).isEqualTo("mart.revenue");
        assertThat(last.at("/changes/0/after").asString()).isEqualTo("1 HOUR");
    }

    @Test
    void showsARenameAsOneInBothDirections() {
        shop.write(NEXT, """
                alter table core.drafts rename to core.notes;
                alter table core.notes rename column id to draft_id;
                alter table core.notes rename column draft_id to note_id;
                alter table core.notes rename to core.memos;
                alter table core.memos add column id varchar;
                """).commit();

        assertThat(shop.ok("diff", "HEAD~", "HEAD"))
                .startsWith("Diff: 1 renamed\n")
                .endsWith("""
                table core.memos, renamed:
                  - name: core.drafts -> core.memos
                  - column renamed: id -> note_id
                  - column added: id varchar
                """);
        assertThat(shop.ok("diff", "HEAD", "HEAD~"))
                .startsWith("Diff: 1 renamed\n")
                .endsWith("""
                table core.drafts, renamed:
                  - name: core.memos -> core.drafts
                  - column removed: id varchar
                  - column renamed: note_id -> id
                """);
    }

    @Test
    void aCopyThatTakesItsOriginalsNameIsNoRename() {
        shop.write(NEXT, """
                create table core.drafts_new (id varchar);
                alter table core.drafts swap with core.drafts_new;
                drop table core.drafts_new;
                alter schema core rename to kernel;
                """);

        assertThat(shop.ok("diff", "HEAD"))
                .contains(
                        "schema kernel, renamed:",
                        "table kernel.drafts, changed:\n  - column id: id number(38, 0) -> id varchar")
                .doesNotContain("drafts_new", "table kernel.seen");
    }

    @Test
    void showsNoSecretOfEitherSide() {
        String stage =
                "create or replace stage core.bucket url = 's3://b/' credentials = (aws_key_id = 'AKIA' aws_secret_key = '%s');\n";
        shop.edit("env/local.toml", "target_lag", "api_token = \"first-token\"\ntarget_lag")
                .write(
                        "migrations/R__300_outside.sql",
                        stage.formatted("hunter2") + "create or replace view mart.t as select '${api_token}' as t;")
                .commit()
                .edit("env/local.toml", "first-token", "second-token")
                .edit("migrations/R__300_outside.sql", "hunter2", "hunter3");

        for (String format : new String[] {"text", "json"}) {
            assertThat(shop.ok("diff", "HEAD", "--format", format) + shop.ok("diff", "HEAD~", "--format", format))
                    .contains("core.bucket", "mart.t")
                    .doesNotContain("hunter", "AKIA", "-token");
        }
        assertThat(shop.ok("diff", "HEAD")).contains("query: differs in a secret");
    }

    @Test
    void namesWhatItCouldNotFollowOnOneSideOnly() {
        shop.write(NEXT, "undrop table core.gone;\n");

        assertThat(shop.ok("diff", "HEAD"))
                .contains("1 statement not followed", "migrations/V2__next.sql:1 could not be read");
        assertThat(shop.commit().ok("diff", "HEAD")).startsWith("Diff: no object differs\n");
    }

    @Test
    void refusesAnUnknownRef() {
        Outcome outcome = shop.firn("diff", "HEAD", "nowhere");

        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(outcome.err()).contains("unknown git ref 'nowhere'");
    }
}
