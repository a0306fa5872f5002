-- The history that the custom incremental tables start with when they are created anew, as
-- ops.restart_gold does. Both tables are empty otherwise.

-- One row per row of gold.orders_enriched.
create or alter table ops.kept_customer_names (
    order_id number(38, 0),
    customer_id varchar,
    updated_at timestamp_ntz,
    customer_name varchar,
    region varchar
)
comment = 'The names of gold.orders_enriched, while it is created anew';

-- One row per entry of gold.deleted_orders, with the same columns in the same order.
create or alter table ops.kept_deleted_orders (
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
    order_ref varchar,
    currency varchar,
    cause varchar
)
comment = 'The entries of gold.deleted_orders, while it is created anew';

create or replace procedure ops.clear_kept_gold()
returns varchar
language sql
execute as caller
as $$
begin
    delete from ops.kept_customer_names;
    delete from ops.kept_deleted_orders where exists (select 1 from gold.deleted_orders);
end;
$$;

-- A custom incremental table goes on from its last refresh, so it cannot take up the changes of a
-- table that did not exist then. V016's gold.deleted_orders would have to, for ops.erasures. Where
-- it is still as V016 made it, this keeps its entries and drops it, for R__420 to create anew.
create or replace procedure ops.drop_original_gold()
returns varchar
language sql
execute as caller
as $$
declare
    is_original boolean;
    is_unused boolean;
begin
    select count(*) = 10 and count_if(column_name = 'CAUSE') = 0 into :is_original
    from information_schema.columns
    where table_schema = 'GOLD' and table_name = 'DELETED_ORDERS';
    if (not is_original) then
        return null;
    end if;

    insert overwrite into ops.kept_deleted_orders (
        order_id, customer_id, sku, ordered_at, channel, status, quantity, unit_price, amount,
        updated_at
    )
    select
        order_id, customer_id, sku, ordered_at, channel, status, quantity, unit_price, amount,
        updated_at
    from gold.deleted_orders
    union all
    -- The orders that have left since the last refresh.
    select
        order_id, customer_id, sku, ordered_at, channel, status, quantity, unit_price, amount,
        updated_at
    from gold.orders_enriched as enriched
    where not exists (select 1 from silver.orders as live where live.order_id = enriched.order_id)
        and not exists (
            select 1
            from gold.deleted_orders as logged
            where logged.order_id = enriched.order_id
                and logged.updated_at is not distinct from enriched.updated_at
        );
    drop dynamic table gold.deleted_orders;

    -- So that a first deploy redefines none of the three.
    select count(*) = 0 into :is_unused from gold.orders_enriched;
    if (is_unused) then
        drop dynamic table gold.orders_enriched;
        drop dynamic table gold.customer_totals;
    end if;
end;
$$;
