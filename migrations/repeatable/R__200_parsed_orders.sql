-- The data rules for orders, written once: the merge, the checks and the corrections all read this
-- view. After changing a rule, run firn reprocess to apply it to the rows that came before.

-- One row per row of bronze.orders, typed. The values mean something only where reject_reason is
-- null, and for a deletion only the id and the version do.
create or replace view bronze.parsed_orders as
with cleaned as (
    select
        ops.clean_text(order_id) as order_id_text,
        ops.clean_text(customer_id) as customer_id,
        ops.clean_text(sku) as sku,
        ops.clean_text(ordered_at) as ordered_at_text,
        ops.clean_text(order_date) as order_date_text,
        upper(ops.clean_text(channel)) as channel,
        upper(ops.clean_text(status)) as status,
        ops.clean_text(quantity) as quantity_text,
        ops.clean_text(unit_price) as unit_price_text,
        ops.clean_text(amount) as amount_text,
        ops.clean_text(updated_at) as updated_at_text,
        ops.clean_text(is_deleted) as is_deleted_text,
        arrived_at,
        source_file,
        coalesce(source_row, source_record + 1) as source_row,
        load_fault
    from bronze.orders
),

typed as (
    select
        cleaned.*,
        ops.parse_whole(order_id_text) as id,
        ops.parse_timestamp(ordered_at_text) as order_time,
        ops.parse_timestamp(order_date_text) as order_day,
        ops.parse_whole(quantity_text) as units,
        ops.parse_money(unit_price_text) as price,
        ops.parse_money(amount_text) as stated_amount,
        ops.parse_timestamp(updated_at_text) as update_time,
        ops.parse_boolean(is_deleted_text) as is_deletion
    from cleaned
),

-- A value too large for its column becomes null here, and so a reject below.
sized as (
    select
        typed.*,
        iff(abs(units) < 10000000000, units, null)::number(10, 0) as quantity
    from typed
),

priced as (
    select
        sized.*,
        coalesce(
            stated_amount,
            iff(abs(quantity * price) < 10000000000000000, quantity * price, null)::number(18, 2)
        ) as amount
    from sized
)

select
    id as order_id,
    customer_id,
    sku,
    coalesce(order_time, order_day) as ordered_at,
    channel,
    status,
    quantity,
    price as unit_price,
    amount,
    update_time as updated_at,
    coalesce(is_deletion, false) as is_deleted,
    arrived_at,
    source_file,
    source_row,
    -- The first fault, in column order.
    case
        when load_fault is not null then load_fault
        when order_id_text is null then 'missing_order_id'
        when id is null or id < 0 then 'invalid_order_id'
        when is_deletion and (updated_at_text is null or update_time is not null) then null
        when is_deletion then 'invalid_updated_at'
        when ordered_at_text is null and order_date_text is null then 'missing_ordered_at'
        when ordered_at_text is not null and order_time is null then 'invalid_ordered_at'
        when order_date_text is not null and order_day is null then 'invalid_order_date'
        when quantity_text is not null and quantity is null then 'invalid_quantity'
        when unit_price_text is not null and price is null then 'invalid_unit_price'
        when amount_text is not null and stated_amount is null then 'invalid_amount'
        when amount is null and (quantity is null or price is null) then 'missing_amount'
        when amount is null then 'invalid_amount'
        when amount <= 0 then 'amount_not_positive'
        when updated_at_text is not null and update_time is null then 'invalid_updated_at'
        when is_deleted_text is not null and is_deletion is null then 'invalid_is_deleted'
    end as reject_reason
from priced;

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
where reject_reason is null
qualify row_number() over (
    partition by order_id
    order by updated_at desc nulls last, arrived_at desc, source_file desc, source_row desc
) = 1;

-- Holds one batch for the length of a transaction, so that each value is parsed once.
create or replace transient table ops.order_batch data_retention_time_in_days = 0 as
select * exclude (arrived_at, source_file), 0::number(9, 0) as file_number
from bronze.parsed_orders
where false;

-- The batch with its files spelled out.
create or replace view ops.batched_orders as
select batch.*, files.arrived_at, files.source_file
from ops.order_batch as batch
inner join ops.numbered_files as files on batch.file_number = files.file_number;
