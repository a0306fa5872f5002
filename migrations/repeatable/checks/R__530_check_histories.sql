-- These tables record what changed between runs, so no rebuild can reproduce them.
-- Their checks assert what holds however the rows were batched.

-- Apart from the customer's name and region, an enriched order is the order.
create or replace view ops.check_orders_enriched
    comment = 'gold.orders_enriched has drifted from silver.orders.'
as
with sides as (
    select
        order_id, customer_id, sku, ordered_at, channel, status,
        quantity, unit_price, amount, updated_at, order_ref, currency,
        status_class, refunded_amount, order_date, shop, 1 as expected
    from silver.orders
    union all
    select
        order_id, customer_id, sku, ordered_at, channel, status,
        quantity, unit_price, amount, updated_at, order_ref, currency,
        status_class, refunded_amount, order_date, shop, 0 as expected
    from gold.orders_enriched
)

select * exclude (expected), sum(expected) as expected_rows, sum(1 - expected) as actual_rows
from sides
group by all
having expected_rows <> actual_rows;

-- Once the log has caught up, each order's last entry describes it. A row here is the entry that
-- the log lacks.
create or replace view ops.check_order_changes
    comment = 'silver.order_changes has missed a change. Run firn reprocess.'
as
with last_entries as (
    select order_id, order_ref, change_type, new_status
    from silver.order_changes
    qualify row_number() over (partition by order_id order by changed_at desc) = 1
),

logged as (
    select order_id, order_ref, new_status as status
    from last_entries
    where change_type <> 'DELETE'
)

select
    coalesce(orders.order_id, logged.order_id) as order_id,
    case
        when logged.order_id is null then 'INSERT'
        when orders.order_id is null then 'DELETE'
        else 'UPDATE'
    end as change_type,
    logged.status as old_status,
    orders.status as new_status,
    coalesce(orders.order_ref, logged.order_ref) as order_ref
from silver.orders as orders
full outer join logged on orders.order_id = logged.order_id
where exists (select 1 from ops.current_builds where table_name = 'silver.order_changes')
    and (
        orders.order_id is null
        or logged.order_id is null
        or orders.status is distinct from logged.status
    );

-- Only a deletion in Bronze or a correction takes an order away. An update never does.
create or replace view ops.check_deleted_orders
    comment = 'gold.deleted_orders lists an order that no file deleted and no correction removed.'
as
select deleted.order_id, deleted.status, deleted.amount, deleted.updated_at, deleted.order_ref
from gold.deleted_orders as deleted
where not exists (
        select 1
        from bronze.parsed_orders as parsed
        where parsed.order_id = deleted.order_id and parsed.is_deleted
    )
    and not exists (
        select 1
        from ops.corrections as corrections
        where corrections.table_name = 'silver.orders'
            and corrections.row_key = to_varchar(deleted.order_id)
    );
