-- One row per row of an orders file, for ever. Every value is text, so no value can fail a load.
create table if not exists bronze.orders (
    order_id varchar,
    customer_id varchar,
    sku varchar,
    ordered_at varchar,
    order_date varchar,
    channel varchar,
    status varchar,
    quantity varchar,
    unit_price varchar,
    amount varchar,
    updated_at varchar,
    is_deleted varchar,
    source_file varchar not null comment 'The path in the stage',
    arrived_at timestamp_ntz default sysdate() not null comment 'When the file was staged',
    source_row number(18, 0) comment 'The line in the file as its author saved it',
    source_record number(18, 0) comment 'From a pipe, which counts records and not lines',
    load_fault varchar comment 'Why firn load could not read the row'
);
