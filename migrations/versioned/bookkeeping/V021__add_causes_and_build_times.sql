-- Why an order changed, and enough about each derived table and export to tell when it is overdue.
alter table silver.order_changes add column if not exists
    cause varchar comment 'source or correction; null in entries older than this column';

alter table ops.builds add column if not exists
    built_at timestamp_ntz,
    task_name varchar comment 'The task that builds it',
    stream_name varchar comment 'The stream that it is built from, if any';

update ops.builds
set
    built_at = sysdate(),
    task_name = iff(table_name = 'gold.sku_sales', 'ops.build_marts', 'ops.record_order_changes'),
    stream_name = iff(table_name = 'gold.sku_sales', null, 'silver.orders_stream')
where table_name in ('gold.sku_sales', 'silver.order_changes');

-- One row per file that a task has unloaded. firn status looks for each in its stage.
create table if not exists ops.exports (
    file_path varchar not null comment 'With its stage, as LIST takes it',
    exported_at timestamp_ntz not null
);
