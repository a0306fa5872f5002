-- What every case starts from, as V1.
create schema raw;
create schema core;
create schema mart;
create schema ops;
create stage raw.landing;
create stage raw.bucket url = 's3://bucket/in/' storage_integration = lake;
create file format raw.csv type = csv;
create table raw.events (id int, status varchar, amount number(10, 2), updated_at timestamp_ntz);
create stream raw.events_stream on table raw.events append_only = true;
create pipe raw.events_pipe as copy into raw.events from @raw.bucket;
create table core.items (
    id int primary key,
    status varchar(20),
    amount number(10, 2),
    updated_at timestamp_ntz
);
create stream core.items_stream on table core.items;
create table core.notes (id int, note varchar(100), price number(10, 2));
create table core.log (id int, kind varchar);
create table core.visits (id int, page varchar);
create dynamic table mart.visit_counts (id int, visits int) target_lag = '1 hour' warehouse = wh
refresh using (
    merge into self as counts
    using (
        select id, count(*) as visits
        from core.visits changes(information => append_only)
        group by id
    ) as added on counts.id = added.id
    when matched then update set visits = counts.visits + added.visits
    when not matched then insert (id, visits) values (added.id, added.visits)
);
create dynamic table mart.totals target_lag = '1 hour' warehouse = wh refresh_mode = incremental as
select status, sum(amount)::number(38, 2) as total from core.items group by status;
