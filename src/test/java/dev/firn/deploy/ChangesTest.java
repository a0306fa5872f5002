package dev.firn.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.sql.Script;
import dev.firn.sql.effect.Effect;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            create or alter dynamic table gold.d as select a from silver.t | gold.d
            create or replace secure view db.gold."V w" as select 1        | gold."V w"
            create function if not exists ops.f(a int) returns int as 'a'  | ops.f
            alter table if exists silver.t add column c int                | silver.t
            alter table a swap with silver.b                               | a, silver.b
            alter table a rename to b                                      | a, b
            alter table a rename column b to c                             | a
            insert overwrite into silver.t select a from bronze.t          | silver.t
            drop materialized view m                                       | m
            delete from t                                                  | t
            truncate table if exists t                                     | t
            merge into t using u on true when matched then delete          | t
            create stream s on table t                                     | ``
            grant select on table t to role r                              | ``
            alter task t set schedule = '1 MINUTE'                         | ``
            alter schema s set data_retention_time_in_days = 1             | ``
            begin                                                          | ``
            insert                                                         | anything
            call ops.backfill()                                            | anything
            execute immediate 'delete from t'                              | anything
            begin delete from t; end                                       | anything
            insert all into a into b select 1                              | a, b
            drop table identifier($t)                                      | anything
            alter schema a swap with b                                     | anything
            """)
    void statementChanges(String statement, String expected) {
        Changes changes = Changes.of(Effect.of(Script.split(statement).get(0)));

        assertThat(changes.unknown() ? "anything" : DeployException.list(changes.names()))
                .isEqualTo(expected);
    }
}
