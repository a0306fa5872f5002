create warehouse if not exists work;
create schema core;
create schema mart;
create table core.sales (id int, channel varchar, amount number(10, 2), note varchar);
create stream core.sales_stream on table core.sales append_only = true;
create table core.seen (id int);
create table core.drafts (id int);
create task ops.collect warehouse = work schedule = '5 minutes'
when system$stream_has_data('core.sales_stream')
as insert into core.seen (id) select id from core.sales_stream;
create task ops.tidy warehouse = work after ops.collect as delete from core.seen where id < 0;
