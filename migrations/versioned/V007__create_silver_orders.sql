-- One row per live order. It holds no lineage, so a redelivered row changes nothing downstream.
create table if not exists silver.orders (
    order_id number(38, 0) not null,
    customer_id varchar,
    sku varchar,
    ordered_at timestamp_ntz not null,
    channel varchar,
    status varchar,
    quantity number(10, 0),
    unit_price number(18, 2),
    amount number(18, 2) not null,
    updated_at timestamp_ntz
)
cluster by (to_date(ordered_at));

-- One row per order, live or deleted: the Bronze row that is its newest version.
-- A deletion stays here, so that an older version arriving later cannot bring the order back.
create table if not exists silver.order_versions (
    order_id number(38, 0) not null,
    is_deleted boolean not null,
    updated_at timestamp_ntz,
    arrived_at timestamp_ntz not null,
    source_file varchar not null,
    source_row number(18, 0) not null
);

-- One row per Bronze row that broke a rule, with its values as they arrived.
create table if not exists silver.rejected_orders (
    source_file varchar not null,
    source_row number(18, 0) not null,
    reason varchar not null,
    arrived_at timestamp_ntz not null,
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
    is_deleted varchar
);
