-- What 1-demo.zip holds: the state folder that the first release left after `firn demo` and then these statements.
-- The archive is never rebuilt. 1-demo.txt holds that release's answers to some queries on it.
create schema mine with managed access comment = 'it''s \\ mine';
use schema mine;
create role "Analyst";
create user robot default_role = "Analyst";
create warehouse spare warehouse_size = xsmall auto_suspend = 60;
create transient table "odd Name" (
    id number(10, 0) not null, "camelCase" varchar(5) default 'x' comment 'kept', seen timestamp_tz(3), at_time time(0),
    ratio float, unique (id)
) cluster by (id) data_retention_time_in_days = 1;
create table sink (id int, note varchar);
insert into "odd Name" (id) values (1), (2);
create stream first_rows on table "odd Name" show_initial_rows = true;
create stream changes on table "odd Name";
create file format semi type = csv field_delimiter = ';' null_if = ('', 'n/a');
create stage inbox file_format = (format_name = semi);
create stage bucket url = 's3://mine/' file_format = (type = csv);
create pipe arrivals auto_ingest = true as copy into sink from @bucket;
create function label(n int) returns varchar as $$ 'n' || n $$;
create function label(n int, at timestamp_ntz) returns varchar as $$ n || '@' || year(at) $$;
create secure view labelled (id, text) as select id, label(id) from "odd Name";
create procedure drain() returns int language sql execute as caller as $$
begin
    insert into mine.sink select id, metadata$action from mine.changes;
    return sqlrowcount;
end
$$;
create task broken warehouse = spare schedule = 'using cron 0 3 * * * UTC' as delete from missing;
create task tidy warehouse = spare finalize = broken as select 1;
create dynamic table counted target_lag = '1 hour' warehouse = spare refresh_mode = incremental
    as select "camelCase", count(*) as n from "odd Name" group by all;
alter dynamic table counted suspend;
grant usage on schema mine to role "Analyst";
grant select on future tables in schema mine to role "Analyst";
grant role "Analyst" to user robot;
copy into @inbox/good.csv from (select 7, 'seven') single = true file_format = (type = csv field_delimiter = ';' compression = none);
copy into @inbox/bad.csv from (select 'x', 'y') single = true file_format = (type = csv field_delimiter = ';' compression = none);
copy into sink from @inbox on_error = continue;
execute task broken;
update "odd Name" set "camelCase" = 'y' where id = 2;
insert into bronze.orders (order_id, customer_id, ordered_at, amount, source_file, source_row)
values ('9001', 'C-01', '2025-03-01 10:00:00', '12.50', 'by-hand.csv', 2);
