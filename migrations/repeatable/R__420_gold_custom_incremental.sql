-- Today's definitions of the custom incremental tables. CREATE OR ALTER keeps their rows and their
-- place in the changes of silver.orders. New columns go last.
--
-- They share a file because any change to the columns of silver.orders fails the next refresh of
-- all three, until each has been defined again.
-- https://docs.snowflake.com/en/user-guide/dynamic-tables/custom-incrementalization

-- One row per live order, with its customer's name and region as they were when it last changed.
create or alter dynamic table gold.orders_enriched (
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

-- One row per customer with live orders: a running sum that never rereads the orders.
create or alter dynamic table gold.customer_totals (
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

-- One row per time that an order left silver.orders, with its last values.
create or alter dynamic table gold.deleted_orders (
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
