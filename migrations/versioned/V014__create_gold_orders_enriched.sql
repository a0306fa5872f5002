-- One row per live order, with its customer's name and region as they were when it last changed.
-- Its rows are state, so it is created once. Change it in R__420_gold_custom_incremental.sql.
create dynamic table if not exists gold.orders_enriched (
    order_id number(38, 0),
    customer_id varchar,
    sku varchar,
    ordered_at timestamp_ntz,
    channel varchar,
    status varchar,
    quantity number(10, 0),
    unit_price number(18, 2),
    amount number(18, 2),
    updated_at timestamp_ntz,
    customer_name varchar,
    region varchar
)
    target_lag = '${target_lag}'
    warehouse = ${warehouse}
    refresh_mode = custom_incremental
refresh using (
    merge into self as enriched
    using (
        select
            coalesce(orders.order_id, removed.order_id) as order_id,
            orders.customer_id,
            orders.sku,
            orders.ordered_at,
            orders.channel,
            orders.status,
            orders.quantity,
            orders.unit_price,
            orders.amount,
            orders.updated_at,
            customers.customer_name,
            customers.region,
            orders.order_id is null as is_deleted
        -- An update is a DELETE and an INSERT, which this join folds into one row. The INSERT wins
        -- whatever updated_at says, because a retraction moves updated_at backwards.
        from (
            select *
            from silver.orders changes(information => default)
            where metadata$action = 'INSERT'
        ) as orders
        full outer join (
            select order_id
            from silver.orders changes(information => default)
            where metadata$action = 'DELETE'
        ) as removed on orders.order_id = removed.order_id
        left join silver.customers as customers on orders.customer_id = customers.customer_id
    ) as changed
        on enriched.order_id = changed.order_id
    when matched and changed.is_deleted then delete
    when matched then update set
        customer_id = changed.customer_id,
        sku = changed.sku,
        ordered_at = changed.ordered_at,
        channel = changed.channel,
        status = changed.status,
        quantity = changed.quantity,
        unit_price = changed.unit_price,
        amount = changed.amount,
        updated_at = changed.updated_at,
        customer_name = changed.customer_name,
        region = changed.region
    when not matched and not changed.is_deleted then insert (
        order_id, customer_id, sku, ordered_at, channel, status,
        quantity, unit_price, amount, updated_at, customer_name, region
    ) values (
        changed.order_id, changed.customer_id, changed.sku, changed.ordered_at,
        changed.channel, changed.status, changed.quantity, changed.unit_price,
        changed.amount, changed.updated_at, changed.customer_name, changed.region
    )
);
