package dev.firn.schema;

import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Scripts that each make another form of the schema {@code lab}, with an object of every kind. */
public final class RandomSchemas {
    /** One is chosen of the alternatives in each pair of braces. */
    private static final String FORMS = """
            create schema lab {|with managed access} {|comment = 'A lab'};
            create tag lab.level {|allowed_values 'high', 'low'|allowed_values 'high', 'low', 'none'};
            create masking policy lab.blank as (cell varchar) returns varchar -> '' {|comment = 'Blank'};
            create masking policy lab.stars as (cell varchar) returns varchar -> {'***'|left(cell, 1)};
            create row access policy lab.everyone as (id number) returns boolean -> {true|id > 0};
            create sequence lab.counter {|increment = 2};
            create file format lab.files {type = csv|type = csv field_delimiter = '\\t' null_if = ('', 'n/a')|type = json};
            create stage lab.inbox {|comment = 'It''s here'};
            create table lab.shops (
                id number(9, 0) not null,
                name {varchar(20)|varchar(40)|varchar} {|with masking policy lab.blank|with masking policy lab.stars}
                    {|with tag (lab.level = 'high')|with tag (lab.level = 'low')} {|comment 'Its name'},
                {|opened date,|"Opened on" date, size int default 1,}
                {primary key (id)|constraint shop_key primary key (id) rely}
            ) {|cluster by (id)} {|data_retention_time_in_days = 0} {|with row access policy lab.everyone on (id)};
            create table lab.sales (
                id number(9, 0) {|not null},
                shop_id number(9, 0) {|references lab.shops (id)},
                {|note varchar,|memo varchar default 'none',}
                amount {number(10, 2)|number(12, 2)} {|comment 'In euros'}
                {|, unique (id)}
            ) {|comment = 'Sales'};
            create table lab.rates (code varchar, rate {number(6, 2)|number(8, 4)|varchar} {|not null});
            {|create table lab.spare (n int);|create view lab.spare as select 1 as n;}
            create stream lab.new_sales on table lab.sales {|append_only = true} {|comment = 'New'};
            create {|secure} function lab.twice(n number) returns number {|immutable} {|comment = 'Doubles'} as '{n * 2|n + n}';
            {|create function lab.twice(t varchar) returns varchar as $$ concat(t, t) $$;}
            create {|secure} view lab.large {|(sale with tag (lab.level = 'low'), doubled)|(id comment 'The sale', twice comment 'Doubled')} {|comment = 'Large'} as
            select id, lab.twice(amount) as twice from lab.sales where amount > {5|6};
            create view lab.everything as select * from lab.sales;
            {|create view lab.a_count as select count(*) as n from lab.large;}
            create dynamic table lab.totals target_lag = {'5 minutes'|'1 hour'|downstream} warehouse = work
                {|cluster by (shop_id)} {|comment = 'Totals'} {|refresh_mode = full} as
            select {|1 as one,} shop_id, sum(amount)::number(20, 2) as total {|, count(*) as n} from lab.sales group by shop_id;
            create procedure lab.tidy() returns varchar {|execute as caller} as $$ begin return '{a|b}'; end; $$;
            create task lab.first warehouse = work schedule = '{5|9} minutes' {|when system$stream_has_data('lab.new_sales')}
            as {call lab.tidy()|select 1};
            create task lab.second warehouse = work {|user_task_timeout_ms = 5000} after lab.first as select 2;
            {|create task lab.a_third warehouse = work after lab.second as select 3;|create task lab.a_third warehouse = work after lab.first, lab.second as select 3;|create task lab.a_third warehouse = work schedule = '1 minute' as select 3;}
            {|create task lab.last warehouse = work finalize = lab.first as select 4;}
            create pipe lab.feed {|comment = 'Feeds'} as copy into lab.rates from @lab.inbox;
            {|alter pipe lab.feed set pipe_execution_paused = true;}
            {|alter task lab.second resume;}
            {|alter task lab.first resume;}
            create alert lab.watch warehouse = work schedule = '{1|2} minutes' if (exists (select {1|2})) then select 1;
            {|alter alert lab.watch resume;}
            {|grant select on table lab.sales to role reader;|grant select on table lab.sales to role reader with grant option;}
            {|grant select on view lab.large to role reader;}
            {|grant usage on file format lab.files to role reader;}
            {|grant usage on all functions in schema lab to role reader;}
            {|grant select on future views in schema lab to role reader;}
            """;

    private RandomSchemas() {}

    public static String script(Random random) {
        return Pattern.compile("\\{([^}]*)}").matcher(FORMS).replaceAll(choice -> {
            String[] alternatives = choice.group(1).split("\\|", -1);
            return Matcher.quoteReplacement(alternatives[random.nextInt(alternatives.length)]);
        });
    }
}
