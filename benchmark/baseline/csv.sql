-- Keeps a CSV file's rows as text, and reads their values.
create table bronze.orders as
select *
from read_csv(getvariable('orders_file'), header = true, all_varchar = true);

-- Only the raw table has to keep the file's order.
set preserve_insertion_order = false;

create view typed as
select
    order_id as order_ref,
    try_cast(order_id as bigint) as order_id,
    customer_id,
    sku,
    try_cast(ordered_at as timestamp) as ordered_at,
    upper(channel) as channel,
    upper(status) as status,
    try_cast(quantity as integer) as quantity,
    try_cast(unit_price as decimal(18, 2)) as unit_price,
    try_cast(updated_at as timestamp) as updated_at,
    coalesce(try_cast(is_deleted as boolean), false) as is_deleted,
    rowid as raw_row,
    rowid + 2 as source_row
from bronze.orders;
