-- Silver from a file of lines with text ids. A version's own columns come from its first line.
create view priced as
select *, (quantity * unit_price)::decimal(18, 2) as amount from typed;

create temp table versions as
select
    order_ref,
    updated_at,
    min(source_row) as source_row,
    bool_or(is_deleted) as is_deleted,
    count(*) as line_count,
    sum(quantity)::integer as quantity,
    sum(amount)::decimal(18, 2) as amount,
    bool_or(is_deleted or status = 'REFUNDED') or (count(amount) = count(*) and sum(amount) > 0) as is_valid
from priced
group by order_ref, updated_at;

create table silver.rejected_orders as
select
    priced.source_row,
    case
        when priced.amount is null then 'missing_amount'
        when versions.amount <= 0 then 'amount_not_positive'
        else 'other_line_rejected'
    end as reason,
    raw.* rename (order_id as order_ref),
    '' as line_number
from priced
inner join versions using (order_ref, updated_at)
inner join bronze.orders as raw on raw.rowid = priced.raw_row
where not versions.is_valid;

create temp table winners as
-- A refund with no amount gives an order its time, but decides only one that has no other version.
with newest as (
    select *, sha256(order_ref) as digest, if(is_deleted, updated_at, max(updated_at) over (partition by order_ref)) as changed_at
    from versions
    where is_valid
    qualify row_number() over (partition by order_ref order by amount is null and not is_deleted, updated_at desc) = 1
)
select
    * exclude (digest, is_valid),
    -1 - ((('0x' || digest[1:15])::bigint::hugeint << 60) + ('0x' || digest[16:30])::bigint) as order_id
from newest;

drop table versions;

create table silver.order_versions as
select order_id, is_deleted, changed_at as updated_at, source_row, order_ref from winners;

create table silver.orders as
select
    winners.order_id,
    typed.customer_id,
    if(winners.line_count = 1, typed.sku, null) as sku,
    typed.ordered_at,
    typed.channel,
    typed.status,
    winners.quantity,
    if(winners.line_count = 1, typed.unit_price, null) as unit_price,
    coalesce(winners.amount, 0) as amount,
    winners.changed_at as updated_at,
    winners.order_ref,
    case status when 'PAID' then 'PAID' when 'SHIPPED' then 'PAID' when 'REFUNDED' then 'REFUNDED' end as status_class,
    typed.ordered_at::date as order_date
from typed
inner join winners using (source_row)
where not winners.is_deleted;

create table silver.order_lines as
select
    winners.order_id,
    row_number() over (partition by winners.source_row order by priced.source_row) as line_number,
    priced.sku,
    priced.quantity,
    priced.unit_price,
    priced.amount,
    order_ref
from priced
inner join winners using (order_ref, updated_at)
where not winners.is_deleted;

create view sold_lines as
select sku, quantity, amount
from silver.order_lines
where order_id in (select order_id from silver.orders where status_class = 'PAID');
