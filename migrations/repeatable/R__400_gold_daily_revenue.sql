-- One row per day and channel. CREATE OR ALTER cannot change a column's type or place, so every
-- computed column is cast and new columns go last.
create or alter dynamic table gold.daily_revenue
    target_lag = '${target_lag}'
    warehouse = ${warehouse}
    refresh_mode = incremental
as
select
    to_date(ordered_at) as order_date,
    channel,
    count(*)::number(18, 0) as orders,
    sum(iff(status = 'PAID', amount, 0))::number(38, 2) as paid_revenue,
    sum(iff(status = 'REFUNDED', amount, 0))::number(38, 2) as refunded_amount
from silver.orders
group by order_date, channel;
