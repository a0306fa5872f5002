-- One row per line of a paid order. An order without lines counts as one.
create or replace view ops.sold_lines as
select
    iff(order_lines.order_id is null, orders.sku, order_lines.sku) as sku,
    iff(order_lines.order_id is null, orders.quantity, order_lines.quantity) as quantity,
    iff(order_lines.order_id is null, orders.amount, order_lines.amount) as amount
from silver.orders as orders
left join silver.order_lines as order_lines on orders.order_id = order_lines.order_id
where coalesce(orders.status_class, orders.status) = 'PAID';

-- One row per SKU, over the lines of paid orders. Shipping, tax, discounts and refunds that only
-- an order's own columns hold belong to no SKU.
create or alter table gold.sku_sales (
    sku varchar comment 'What was bought; null for the lines that name nothing',
    orders number(18, 0) comment 'How many lines sold it; an order without lines counts as one',
    units number(38, 0) comment 'The sum of those lines'' quantities',
    revenue number(38, 2)
        comment 'The sum of their amounts, without an order''s own shipping, tax and refunds'
)
comment = 'One row per SKU, over the lines of PAID orders, as of the last run of ops.build_marts';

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
