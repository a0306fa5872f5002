-- One row per order and run in which the order changed.
create table if not exists silver.order_changes (
    order_id number(38, 0) not null,
    change_type varchar not null comment 'INSERT, UPDATE or DELETE',
    old_status varchar,
    new_status varchar,
    changed_at timestamp_ntz not null
);

-- The changes that ops.record_order_changes has not logged yet.
create stream if not exists silver.orders_stream on table silver.orders;
