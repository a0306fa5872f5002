-- One row per day and status.
create or alter dynamic table gold.daily_order_summary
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
