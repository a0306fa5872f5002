package dev.firn.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProjectCallbacksTest extends SiteTest {
    @Test
    void aCallbackThatTheConfigurationNamesRunsOnceItIsCompiled() throws IOException {
        edit("env/common.toml", "callbacks = [", "callbacks = [\"shop.Audit\", ");
        migration("V1__table", "create table ops.audit (n int)");
        assertThat(firn("migrate").err()).contains("shop.Audit cannot be loaded", "mvn compile flyway:migrate");

        Path source = write("src/main/java/shop/Audit.java", """
                package shop;
                import org.flywaydb.core.api.callback.*;
                public class Audit extends BaseCallback {
                    public void handle(Event event, Context context) {
                        try (var statement = context.getConnection().createStatement()) {
                            statement.execute("insert into ops.audit values (7)");
                        } catch (java.sql.SQLException e) {
                            throw new IllegalStateException(e);
                        }
                    }
                    public boolean supports(Event event, Context context) {
                        return event == Event.AFTER_MIGRATE;
                    }
                }""");
        String classes = folder.resolve("target/classes").toString();
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-d", classes, source.toString()))
                .isZero();

        assertThat(succeeds("migrate").out()).contains("Applied 1 migration");
        assertThat(column("select n from ops.audit")).containsExactly("7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pom.xml                                  | <callbacks><callback>shop.Audit</callback></callbacks> | shop.Audit
            build.gradle                             | flyway { callbacks = ["shop.Audit"] }                  | shop.Audit
            src/main/java/db/callback/Audit.java     | class Audit implements Callback {}                     | db.callback.Audit
            src/main/java/db/migration/V2__Fill.java | class V2__Fill {}                                      | V2__Fill.java
            """)
    void codeThatWouldBeLeftOutRefusesTheDeploy(String file, String text, String named) throws IOException {
        migration("V1__table", "create table ops.audit (n int)");
        write(file, text);

        assertThat(firn("migrate").err()).contains(named, "othing was applied");
        assertThat(sent).isEmpty();
    }
}
