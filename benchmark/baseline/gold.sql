-- The change log and Gold of a first load, in which every order is new.
create table silver.order_changes as
select order_id, 'INSERT' as change_type, status as new_status, order_ref, 'source' as cause
from silver.orders;

create table gold.daily_revenue as
select
    order_date,
    channel,
    count(*) as orders,
    sum(if(status_class = 'PAID', amount, 0)) as paid_revenue,
    sum(if(status_class = 'REFUNDED', amount, 0)) as refunded_amount
from silver.orders
group by all;

create table gold.daily_order_summary as
select
    order_date,
    status,
    count(*) as order_count,
    sum(amount) as total_revenue,
    -- In whole cents, because DuckDB divides decimals as floating-point numbers.
    ((200 * total_revenue)::bigint + order_count) // (2 * order_count) * 0.01 as avg_order_value
from silver.orders
group by order_date, status;

create table gold.sku_sales as
select sku, count(*) as orders, sum(quantity) as units, sum(amount) as revenue
from sold_lines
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
