-- One row per status: what firn load --dry-run shows of the files, once they are merged alone.
create or replace view ops.summary_of_orders as
select
    status_class,
    status,
    count(*) as orders,
    count(distinct order_date) as days,
    min(order_date) as first_day,
    max(order_date) as last_day,
    sum(amount) as amount,
    sum(iff(status_class = 'PAID', amount - coalesce(refunded_amount, 0), 0)) as paid_revenue,
    sum(decode(status_class, 'PAID', coalesce(refunded_amount, 0), 'REFUNDED', amount, 0))
        as refunded_amount
from silver.orders
group by status_class, status;
