-- The data rules for orders, written once: the merge, the checks and the corrections all read this
-- view. After changing a rule, run firn reprocess to apply it to the rows that came before.

-- One row per row of bronze.orders. A line carries its whole order, and its own values as line_*.
-- The first row of a version stands for it. The values mean something only where reject_reason is
-- null, and for a deletion only the id and the version do. A partial row is a refund that does not
-- state its order's amount: its own is what was given back, or 0 for all of it.
create or replace view bronze.parsed_orders as
with orders as (
    select
        order_id, customer_id, sku, ordered_at, channel, status, quantity, unit_price, amount,
        updated_at, is_deleted, arrived_at, source_file, source_row, order_ref, currency,
        refunded_amount, order_date, shop, lacks_statuses,
        null::number(18, 2) as order_total,
        null::number(10, 0) as line_number,
        null::varchar as line_sku,
        null::number(10, 0) as line_quantity,
        null::number(18, 2) as line_unit_price,
        null::number(18, 2) as line_amount,
        ${orders_added}
        source_line,
        true as is_first_row,
        false as is_line,
        sale_fault,
        iff(amount is null, 'missing_amount', null) as price_fault,
        detail_fault
    from bronze.typed_orders
    where not is_line
    union all
    select
        order_id, customer_id, sku, ordered_at, channel, status, quantity, unit_price, amount,
        updated_at, is_deleted, arrived_at, source_file, source_row, order_ref, currency,
        refunded_amount, order_date, shop, lacks_statuses,
        order_total,
        line_number,
        line_sku,
        line_quantity,
        line_unit_price,
        line_amount,
        ${orders_added}
        source_line,
        is_first_row,
        true as is_line,
        fault as sale_fault,
        price_fault,
        null as detail_fault
    from bronze.summed_orders
),

-- A file with no statuses lists sales. Among statuses, an order that has none is not known as paid.
classed as (
    select
        orders.*,
        case
            -- Some exports call an order refunded of which only a part was.
            when classes.status_class = 'REFUNDED'
                and orders.refunded_amount > 0 and orders.refunded_amount < orders.amount
                then 'PAID'
            when orders.status is not null then classes.status_class
            when orders.lacks_statuses then 'PAID'
            else 'OPEN'
        end as status_class
    from orders
    left join ops.status_classes as classes
        on translate(orders.status, ' _-', '') = classes.status_word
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
    case status_class
        when 'REFUNDED' then coalesce(nullif(abs(amount), 0), refunded_amount, 0)
        when 'CANCELLED' then coalesce(abs(amount), 0)
        else amount
    end::number(18, 2) as amount,
    updated_at,
    coalesce(is_deleted, false) as is_deleted,
    arrived_at,
    source_file,
    source_row,
    case
        when sale_fault is not null then sale_fault
        when is_deleted or status_class in ('REFUNDED', 'CANCELLED') then detail_fault
        when price_fault is not null then price_fault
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
    status_class,
    refunded_amount,
    order_date,
    shop,
    -- The columns that firn new column has added, as of ${orders_checksum}.
    ${orders_added}
    source_line,
    is_first_row,
    is_line,
    coalesce(
        status_class = 'REFUNDED' and coalesce(classed.amount, 0) <= 0
        and not coalesce(classed.is_deleted, false),
        false
    ) as is_partial
from classed;

-- The rest of this file takes whatever columns that view has, and is redefined along with it.

-- One row per Bronze row that Silver should reflect.
create or replace view ops.standing_orders as
select parsed.*
from bronze.parsed_orders as parsed
inner join ops.standing_files as files
    on parsed.source_file = files.source_file and parsed.arrived_at = files.arrived_at
where files.feed = 'orders';

-- Holds one batch for the length of a transaction, so that each value is parsed once.
create or replace transient table ops.order_batch
    data_retention_time_in_days = 1
    comment = 'The parsed rows that the open transaction is merging'
as
select *
from bronze.parsed_orders
where false;

-- Holds every valid row of the batch's combined orders, while ops.combine_orders decides them.
create or replace transient table ops.order_history
    data_retention_time_in_days = 1
    comment = 'Every valid row of the combined orders that the open transaction is merging'
as
select *
from ops.order_batch
where false;
