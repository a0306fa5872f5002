-- One row per time that an order left silver.orders, with its last values.
-- Its rows are state, so it is created once. Change it in R__420_gold_custom_incremental.sql.
create dynamic table if not exists gold.deleted_orders (
    order_id number(38, 0),
    customer_id varchar,
    sku varchar,
    ordered_at timestamp_ntz,
    channel varchar,
    status varchar,
    quantity number(10, 0),
    unit_price number(18, 2),
    amount number(18, 2),
    updated_at timestamp_ntz
)
    target_lag = '${target_lag}'
    warehouse = ${warehouse}
    refresh_mode = custom_incremental
refresh using (
    insert into self
    select
        removed.order_id,
        removed.customer_id,
        removed.sku,
        removed.ordered_at,
        removed.channel,
        removed.status,
        removed.quantity,
        removed.unit_price,
        removed.amount,
        removed.updated_at
    from silver.orders changes(information => default) as removed
    -- An order that was deleted and came back since the last refresh is not marked as an update.
    left join silver.orders changes(information => default) as returned
        on removed.order_id = returned.order_id and returned.metadata$action = 'INSERT'
    where removed.metadata$action = 'DELETE'
        and not removed.metadata$isupdate
        and returned.order_id is null
);
