-- Gold's totals against Silver. firn verify refreshes the dynamic tables first, so that their
-- ordinary lag does not show here.

-- A plain dynamic table equals its query, and repeating its formulas would only test the copy.
-- These two check that every order is counted once, in the right group, and the second that every
-- amount is too.
create or replace view ops.check_daily_revenue
    comment = 'gold.daily_revenue does not count the orders in silver.orders.'
as
with sides as (
    select
        coalesce(order_date, to_date(ordered_at)) as order_date,
        channel,
        count(*) as orders,
        1 as expected
    from silver.orders
    group by all
    union all
    select order_date, channel, orders, 0 as expected
    from gold.daily_revenue
)

select * exclude (expected), sum(expected) as expected_rows, sum(1 - expected) as actual_rows
from sides
group by all
having expected_rows <> actual_rows;

create or replace view ops.check_daily_order_summary
    comment = 'gold.daily_order_summary does not add up to the orders in silver.orders.'
as
with sides as (
    select
        coalesce(order_date, to_date(ordered_at)) as order_date,
        status,
        count(*) as order_count,
        sum(amount) as total_revenue,
        1 as expected
    from silver.orders
    group by all
    union all
    select order_date, status, order_count, total_revenue, 0 as expected
    from gold.daily_order_summary
)

select * exclude (expected), sum(expected) as expected_rows, sum(1 - expected) as actual_rows
from sides
group by all
having expected_rows <> actual_rows;

create or replace view ops.check_customer_totals
    comment = 'The running sums in gold.customer_totals have drifted from silver.orders.'
as
with sides as (
    select customer_id, count(*) as order_count, sum(amount) as total_amount, 1 as expected
    from silver.orders
    where customer_id is not null
    group by customer_id
    union all
    select customer_id, order_count, total_amount, 0 as expected
    from gold.customer_totals
)

select * exclude (expected), sum(expected) as expected_rows, sum(1 - expected) as actual_rows
from sides
group by all
having expected_rows <> actual_rows;

-- The mart is built once a day, and can be compared only until Silver next changes.
create or replace view ops.check_sku_sales
    comment = 'gold.sku_sales differs from silver.orders. Rebuild it with firn run.'
as
with sides as (
    select
        sku,
        count(*) as orders,
        coalesce(sum(quantity), 0) as units,
        coalesce(sum(amount), 0) as revenue,
        1 as expected
    from ops.sold_lines
    group by sku
    union all
    select sku, orders, units, revenue, 0 as expected
    from gold.sku_sales
)

select * exclude (expected), sum(expected) as expected_rows, sum(1 - expected) as actual_rows
from sides
where exists (select 1 from ops.current_builds where table_name = 'gold.sku_sales')
group by all
having expected_rows <> actual_rows;
