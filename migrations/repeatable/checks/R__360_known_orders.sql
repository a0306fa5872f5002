-- Written by firn new sql. Remove this line to keep the file by hand.

-- One row per record in Silver, and per valid row of Bronze. firn load sets a new file beside what
-- is merged or waiting, to refuse one that would spoil it.
create or replace view ops.known_orders as
select
    true as is_merged,
    versions.source_file,
    versions.arrived_at,
    versions.source_row,
    false as is_removal,
    lines.order_id is not null as is_line,
    kept.order_id,
    kept.customer_id,
    coalesce(kept.sku, lines.sku) as sku,
    kept.ordered_at,
    kept.channel,
    kept.status,
    coalesce(kept.quantity, lines.quantity) as quantity,
    coalesce(kept.unit_price, lines.unit_price) as unit_price,
    coalesce(kept.amount, lines.amount) as amount,
    kept.updated_at,
    kept.order_ref,
    kept.currency,
    kept.order_total,
    kept.refunded_amount,
    kept.shop,
    kept.status_class,
    kept.order_date
from silver.order_versions as versions
inner join silver.orders as kept on versions.order_id = kept.order_id
left join (
    select order_id, max(sku) as sku, max(quantity) as quantity, max(unit_price) as unit_price, max(amount) as amount
    from silver.order_lines
    group by order_id
) as lines on versions.order_id = lines.order_id
union all
select
    false,
    source_file,
    arrived_at,
    source_row,
    is_deleted,
    is_line,
    order_id,
    customer_id,
    coalesce(sku, line_sku),
    ordered_at,
    channel,
    status,
    coalesce(quantity, line_quantity),
    coalesce(unit_price, line_unit_price),
    coalesce(amount, line_amount),
    updated_at,
    order_ref,
    currency,
    order_total,
    refunded_amount,
    shop,
    status_class,
    order_date
from bronze.parsed_orders
where reject_reason is null and is_first_row and not is_partial;
