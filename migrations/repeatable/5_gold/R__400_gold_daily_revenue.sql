-- One row per day and channel. CREATE OR ALTER cannot change a column's type or place, so every
-- computed column is cast and new columns go last, in the list and in the query.
create or alter dynamic table gold.daily_revenue (
    order_date comment 'The orders'' day: as their files wrote it, or in the setting timezone',
    channel comment 'Where they were sold; null for orders with no channel',
    orders comment 'How many orders, of every status',
    paid_revenue comment 'The amounts of PAID orders, less their partial refunds',
    refunded_amount comment 'The amounts of REFUNDED orders and the partial refunds of PAID ones'
)
    comment = 'One row per day and channel: its orders, and what they earned after refunds'
    target_lag = '${target_lag}'
    warehouse = ${warehouse}
    refresh_mode = incremental
as
-- A row that the rules did not write, as in a SQL test, may have no day and no class.
with orders as (
    select
        coalesce(order_date, to_date(ordered_at)) as order_date,
        channel,
        coalesce(status_class, status) as status_class,
        amount,
        coalesce(refunded_amount, 0) as refunded_part
    from silver.orders
)

select
    order_date,
    channel,
    count(*)::number(18, 0) as orders,
    sum(iff(status_class = 'PAID', amount - refunded_part, 0))::number(38, 2) as paid_revenue,
    sum(decode(status_class, 'PAID', refunded_part, 'REFUNDED', amount, 0))::number(38, 2)
        as refunded_amount
from orders
group by order_date, channel;
