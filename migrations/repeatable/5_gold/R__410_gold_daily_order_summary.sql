-- One row per day and status.
create or alter dynamic table gold.daily_order_summary (
    order_date comment 'The orders'' day: as their files wrote it, or in the setting timezone',
    status comment 'The source''s own word, in upper case; null for orders with none',
    order_count comment 'How many orders',
    total_revenue comment 'The sum of their amounts, before refunds and whether paid or not',
    avg_order_value comment 'total_revenue divided by order_count, rounded to cents'
)
    comment = 'One row per day and status: its orders and their value, paid or not'
    target_lag = '${target_lag}'
    warehouse = ${warehouse}
    refresh_mode = incremental
as
select
    coalesce(order_date, to_date(ordered_at)) as order_date,
    status,
    count(*)::number(18, 0) as order_count,
    sum(amount)::number(38, 2) as total_revenue,
    round(sum(amount) / count(*), 2)::number(18, 2) as avg_order_value
from silver.orders
group by coalesce(order_date, to_date(ordered_at)), status;
