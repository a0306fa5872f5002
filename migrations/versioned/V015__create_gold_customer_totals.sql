-- One row per customer with live orders: a running sum that never rereads the orders.
-- Its rows are state, so it is created once. Change it in R__420_gold_custom_incremental.sql.
create dynamic table if not exists gold.customer_totals (
    customer_id varchar,
    order_count number(18, 0),
    total_amount number(38, 2)
)
    target_lag = '${target_lag}'
    warehouse = ${warehouse}
    refresh_mode = custom_incremental
refresh using (
    merge into self as totals
    using (
        -- Both halves of an update count: the old values come off and the new ones go on.
        select
            customer_id,
            sum(iff(metadata$action = 'INSERT', 1, -1)) as order_count,
            sum(iff(metadata$action = 'INSERT', amount, -amount)) as total_amount
        from silver.orders changes(information => default)
        where customer_id is not null
        group by customer_id
    ) as movements
        on totals.customer_id = movements.customer_id
    when matched and totals.order_count + movements.order_count = 0 then delete
    when matched then update set
        order_count = totals.order_count + movements.order_count,
        total_amount = totals.total_amount + movements.total_amount
    when not matched then insert (customer_id, order_count, total_amount)
        values (movements.customer_id, movements.order_count, movements.total_amount)
);
