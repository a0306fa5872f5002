-- The benchmark's yardstick: DuckDB SQL that builds Firn's Silver and Gold tables from one file of
-- orders. It is written for a first load, so it has no merge, no change log and no check of the file.

create table bronze.orders as
select *
from read_csv(getvariable('orders_file'), header = true, all_varchar = true);

-- Only the raw table has to keep the file's order.
set preserve_insertion_order = false;

create view parsed as
with typed as (
    select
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
        rowid + 2 as source_row
    from bronze.orders
)
select
    *,
    (quantity * unit_price)::decimal(18, 2) as amount,
    case
        when order_id is null then 'invalid_order_id'
        when is_deleted then null
        when ordered_at is null then 'invalid_ordered_at'
        when amount is null then 'missing_amount'
        when amount <= 0 then 'amount_not_positive'
    end as reason
from typed;

create table silver.rejected_orders as
select rejects.source_row, rejects.reason, raw.*
from parsed as rejects
inner join bronze.orders as raw on raw.rowid + 2 = rejects.source_row
where rejects.reason is not null;

create table silver.order_versions as
select order_id, is_deleted, updated_at, source_row
from parsed
where reason is null
qualify row_number() over (partition by order_id order by updated_at desc nulls last, source_row desc) = 1;

create table silver.orders as
select order_id, customer_id, sku, ordered_at, channel, status, quantity, unit_price, amount, updated_at
from parsed
where source_row in (select source_row from silver.order_versions where not is_deleted);

create table silver.order_changes as
select order_id, 'INSERT' as change_type, null::varchar as old_status, status as new_status
from silver.orders;

create table gold.daily_revenue as
select
    ordered_at::date as order_date,
    channel,
    count(*) as orders,
    sum(if(status = 'PAID', amount, 0)) as paid_revenue,
    sum(if(status = 'REFUNDED', amount, 0)) as refunded_amount
from silver.orders
group by all;

create table gold.daily_order_summary as
select
    ordered_at::date as order_date,
    status,
    count(*) as order_count,
    sum(amount) as total_revenue,
    -- In whole cents, because DuckDB divides decimals as floating-point numbers.
    ((200 * total_revenue)::bigint + order_count) // (2 * order_count) * 0.01 as avg_order_value
from silver.orders
group by order_date, status;

create table gold.sku_sales as
select sku, count(*) as orders, sum(quantity) as units, sum(amount) as revenue
from silver.orders
group by sku;

create table gold.orders_enriched as
select orders.*, customers.customer_name, customers.region
from silver.orders as orders
left join silver.customers as customers using (customer_id);

create table gold.customer_totals as
select customer_id, count(*) as order_count, sum(amount) as total_amount
from silver.orders
where customer_id is not null
group by customer_id;

create table gold.deleted_orders as
select * from silver.orders where false;
