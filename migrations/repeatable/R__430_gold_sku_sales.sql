-- One row per SKU, over orders of every status.
create or alter table gold.sku_sales (
    sku varchar,
    orders number(18, 0),
    units number(38, 0),
    revenue number(38, 2)
);

-- The body of the task ops.build_marts.
create or replace procedure ops.build_marts()
returns varchar
language sql
execute as owner
as $$
declare
    silver_revision integer;
begin
    -- Read before the orders are, so that the mart never claims a revision that it has not seen.
    select revision into :silver_revision from ops.silver_state;

    insert overwrite into gold.sku_sales (sku, orders, units, revenue)
    select
        sku,
        count(*),
        coalesce(sum(quantity), 0),
        sum(amount)
    from silver.orders
    group by sku;

    update ops.builds set revision = :silver_revision where table_name = 'gold.sku_sales';
    return 'Built gold.sku_sales';
end;
$$;
