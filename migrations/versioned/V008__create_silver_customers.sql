-- One row per customer, with the Bronze row that is its newest version.
create table if not exists silver.customers (
    customer_id varchar not null,
    customer_name varchar,
    region varchar,
    updated_at timestamp_ntz,
    arrived_at timestamp_ntz not null,
    source_file varchar not null,
    source_row number(18, 0) not null
);

-- One row per Bronze row that broke a rule, with its values as they arrived.
create table if not exists silver.rejected_customers (
    source_file varchar not null,
    source_row number(18, 0) not null,
    reason varchar not null,
    arrived_at timestamp_ntz not null,
    customer_id varchar,
    customer_name varchar,
    region varchar,
    updated_at varchar
);
