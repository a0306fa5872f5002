-- Silver from a file with one row for each version of an order.
create view parsed as
select
    *,
    (quantity * unit_price)::decimal(18, 2) as amount,
    case
        when order_id is null then 'invalid_order_id'
        when is_deleted then null
        when ordered_at is null then 'invalid_ordered_at'
        when status = 'REFUNDED' then null
        when amount is null then 'missing_amount'
        when amount <= 0 then 'amount_not_positive'
    end as reason
from typed;

create table silver.rejected_orders as
select rejects.source_row, rejects.reason, raw.*
from parsed as rejects
inner join bronze.orders as raw on raw.rowid = rejects.raw_row
where rejects.reason is not null;

create table silver.order_versions as
select order_id, is_deleted, updated_at, source_row, null::varchar as order_ref
from parsed
where reason is null
-- A refund with no amount decides only an order that has no other version.
qualify row_number() over (
    partition by order_id order by amount is null and not is_deleted, updated_at desc nulls last, source_row desc
) = 1;

create table silver.orders as
select
    order_id, customer_id, sku, ordered_at, channel, status, quantity, unit_price, coalesce(amount, 0) as amount, updated_at,
    null::varchar as order_ref,
    case status when 'PAID' then 'PAID' when 'SHIPPED' then 'PAID' when 'REFUNDED' then 'REFUNDED' end as status_class,
    ordered_at::date as order_date
from parsed
where source_row in (select source_row from silver.order_versions where not is_deleted);

create table silver.order_lines as
select order_id, 1 as line_number, sku, quantity, unit_price, amount, order_ref
from silver.orders
where false;

create view sold_lines as
select sku, quantity, amount from silver.orders where status_class = 'PAID';
