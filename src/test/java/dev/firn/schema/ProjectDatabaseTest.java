package dev.firn.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.sql.Name;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProjectDatabaseTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            create table lab.t (a int)                         | create view lab.v as select a from shop.lab.t  | SHOP
            create table shop.lab.t (a int)                    | alter table lab.t rename column a to b         | SHOP
            create database raw; create table shop.lab.t (a int) | create view lab.v as select a from t         | SHOP
            use schema shop.lab; create table t (a int)        | select 1                                       | SHOP
            create table lab.t (a int)                         | grant usage on database shop to role reader    | SHOP
            create table lab.t (a int)                         | create view lab.v as select a from raw.crm.t   | ''
            create table lab.t (a int)                         | insert into lab.t select a from raw.lab.t      | ''
            """)
    void itIsTheOneWhoseObjectsAreAlsoNamedWithoutIt(String first, String second, String database) {
        List<SourceFile> files =
                Stream.of(first, second).map(sql -> SourceFile.of("file", sql)).toList();

        assertThat(ProjectDatabase.of(files, Name.of("PUBLIC"))).isEqualTo(database);
    }
}
