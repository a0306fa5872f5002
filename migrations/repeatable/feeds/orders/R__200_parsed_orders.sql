-- The data rules for orders, written once: the merge, the checks and the corrections all read this
-- view. After changing a rule, run firn reprocess to apply it to the rows that came before.

-- One row per row of bronze.orders. A line carries its whole order, and its own values as line_*.
-- The first row of a version stands for it. The values mean something only where reject_reason is
-- null, and for a deletion only the id and the version do.
create or replace view bronze.parsed_orders as
with orders as (
    select
        order_id, customer_id, sku, ordered_at, channel, status, quantity, unit_price, amount,
        updated_at, is_deleted, arrived_at, source_file, source_row, order_ref, currency,
        null::number(18, 2) as order_total,
        null::number(10, 0) as line_number,
        null::varchar as line_sku,
        null::number(10, 0) as line_quantity,
        null::number(18, 2) as line_unit_price,
        null::number(18, 2) as line_amount,
        source_line,
        true as is_first_row,
        sale_fault,
        detail_fault
    from bronze.typed_orders
    where not is_line
    union all
    select
        order_id, customer_id, sku, ordered_at, channel, status, quantity, unit_price, amount,
        updated_at, is_deleted, arrived_at, source_file, source_row, order_ref, currency,
        order_total,
        line_number,
        line_sku,
        line_quantity,
        line_unit_price,
        line_amount,
        source_line,
        is_first_row,
        fault as sale_fault,
        null as detail_fault
    from bronze.summed_orders
)

select
    order_id,
    customer_id,
    sku,
    ordered_at,
    channel,
    status,
    quantity,
    unit_price,
    amount,
    updated_at,
    coalesce(is_deleted, false) as is_deleted,
    arrived_at,
    source_file,
    source_row,
    case
        when sale_fault is not null then sale_fault
        when is_deleted then detail_fault
        when amount <= 0 then 'amount_not_positive'
        else detail_fault
    end as reject_reason,
    order_ref,
    currency,
    order_total,
    line_number,
    line_sku,
    line_quantity,
    line_unit_price,
    line_amount,
    source_line,
    is_first_row
from orders;

-- The rest of this file takes whatever columns that view has, and is redefined along with it.

-- One row per Bronze row that Silver should reflect.
create or replace view ops.standing_orders as
select parsed.*
from bronze.parsed_orders as parsed
inner join ops.standing_files as files
    on parsed.source_file = files.source_file and parsed.arrived_at = files.arrived_at
where files.feed = 'orders';

-- One row per order, live or deleted: its newest valid version.
create or replace view ops.rebuilt_orders as
select *
from ops.standing_orders
where reject_reason is null and is_first_row
qualify row_number() over (
    partition by order_id
    order by updated_at desc nulls last, arrived_at desc, source_file desc, source_row desc
) = 1;

-- Holds one batch for the length of a transaction, so that each value is parsed once.
create or replace transient table ops.order_batch data_retention_time_in_days = 0 as
select *
from bronze.parsed_orders
where false;
