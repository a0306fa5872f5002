-- One row per row of a customers file, for ever. Lineage is as in bronze.orders.
create table if not exists bronze.customers (
    customer_id varchar,
    customer_name varchar,
    region varchar,
    updated_at varchar,
    source_file varchar not null,
    arrived_at timestamp_ntz default sysdate() not null,
    source_row number(18, 0),
    source_record number(18, 0),
    load_fault varchar
);
