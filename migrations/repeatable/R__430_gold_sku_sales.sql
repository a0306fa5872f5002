-- One row per line of a live order. An order without lines counts as one.
create or replace view ops.sold_lines as
select sku, quantity, amount
from silver.order_lines
union all
select orders.sku, orders.quantity, orders.amount
from silver.orders as orders
where not exists (
    select 1
    from silver.order_lines as order_lines
    where order_lines.order_id = orders.order_id
);

-- One row per SKU, over the lines of orders of every status. Shipping, tax and discounts that only
-- an order's total holds belong to no SKU.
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
        coalesce(sum(amount), 0)
    from ops.sold_lines
    group by sku;

    update ops.builds
    set revision = :silver_revision, built_at = sysdate()
    where table_name = 'gold.sku_sales';
    return 'Built gold.sku_sales';
end;
$$;
