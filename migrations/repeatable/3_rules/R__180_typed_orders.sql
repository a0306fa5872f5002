-- How the text of an orders file becomes values. After changing it, run firn reprocess.

-- One row per row of bronze.orders, read by itself. In a file of lines, its sku, quantity, price
-- and amount are the line's. The lines of one JSON or Parquet record share a source_row, and differ
-- in source_line.
create or replace view bronze.typed_orders as
with special_files as (
    select
        source_file,
        arrived_at,
        count(line_number) > 0 as has_lines,
        count(ops.clean_text(status)) = 0 as lacks_statuses
    from bronze.orders
    group by source_file, arrived_at
    having has_lines or lacks_statuses
),

cleaned as (
    select
        ops.clean_text(raw.order_id) as order_id_text,
        ops.clean_text(raw.order_ref) as order_ref_text,
        ops.clean_text(raw.customer_id) as customer_id,
        ops.clean_text(raw.sku) as sku,
        ops.clean_text(raw.ordered_at) as ordered_at_text,
        ops.clean_text(raw.order_date) as order_date_text,
        upper(ops.clean_text(raw.channel)) as channel,
        upper(ops.clean_text(raw.status)) as status,
        ops.clean_text(raw.quantity) as quantity_text,
        ops.clean_text(raw.unit_price) as unit_price_text,
        ops.clean_text(raw.amount) as amount_text,
        ops.clean_text(raw.updated_at) as updated_at_text,
        ops.clean_text(raw.is_deleted) as is_deleted_text,
        upper(ops.clean_text(raw.currency)) as currency,
        ops.clean_text(raw.order_total) as order_total_text,
        ops.clean_text(raw.line_number) as line_number_text,
        ops.clean_text(raw.refunded_amount) as refunded_amount_text,
        ops.clean_text(raw.shop) as shop,
        -- A refund with an id of its own belongs to the order that it names.
        iff(raw.amount like '-%', ops.clean_text(raw.refund_of), null) as refund_of,
        ops.clean_text(raw.is_summary) as is_summary_text,
        -- The columns that firn new column has added, as of ${orders_checksum}.
        ${orders_added}
        raw.reject_reason as added_fault,
        coalesce(files.lacks_statuses, false) as lacks_statuses,
        coalesce(files.has_lines, false) as is_line,
        raw.arrived_at,
        raw.source_file,
        raw.line_number as source_line,
        raw.source_row,
        raw.load_fault
    from bronze.cast_orders as raw
    left join special_files as files
        on raw.source_file = files.source_file and raw.arrived_at = files.arrived_at
),

typed as (
    select
        cleaned.*,
        ops.parse_whole(order_id_text) as stated_id,
        ops.parse_timestamp(ordered_at_text) as order_time,
        ops.parse_timestamp(order_date_text) as order_day,
        ops.parse_count(quantity_text) as quantity,
        try_to_number(ops.plain_number(unit_price_text), 28, 12) as exact_price,
        ops.parse_money(amount_text) as stated_amount,
        ops.parse_timestamp(updated_at_text) as updated_at,
        ops.parse_boolean(is_deleted_text) as is_deleted,
        ops.parse_money(order_total_text) as order_total,
        abs(ops.parse_money(refunded_amount_text)) as refunded_amount,
        ops.parse_boolean(is_summary_text) as is_summary,
        ops.parse_count(line_number_text) as line_number
    from cleaned
),

priced as (
    select
        typed.*,
        case
            when refund_of is not null then refund_of
            when order_id_text is null then order_ref_text
            when shop is not null and stated_id >= 0 then to_varchar(stated_id)
        end as ref,
        iff(ref is null, null, ops.order_id_of(coalesce(lower(shop) || chr(31), '') || ref)) as ref_id,
        coalesce(ordered_at_text, order_date_text) as time_text,
        coalesce(order_time, order_day) as ordered_at,
        ops.to_money(exact_price) as unit_price,
        case
            when amount_text is not null then stated_amount
            when quantity is not null and exact_price is not null
                then ops.to_money(quantity * exact_price)
            when not is_line then order_total
        end as amount
    from typed
)

select
    coalesce(ref_id, iff(stated_id >= 0, stated_id, null)) as order_id,
    iff(ref_id < 0, ref, null) as order_ref,
    customer_id,
    -- A row that only sums up its order is none of its lines.
    iff(is_line and is_summary, null, sku) as sku,
    ordered_at,
    channel,
    status,
    iff(is_line and is_summary, null, quantity) as quantity,
    iff(is_line and is_summary, null, unit_price) as unit_price,
    iff(is_line and is_summary, null, amount) as amount,
    updated_at,
    is_deleted,
    currency,
    order_total,
    line_number,
    refunded_amount,
    -- A bare date names a day, not an instant, so no zone moves it.
    case
        when ordered_at is null then null
        when '${timezone}' = '' or length(time_text) = 10
            then try_to_date(left(time_text, 10), 'YYYY-MM-DD')
        else to_date(
            convert_timezone('UTC', coalesce(nullif('${timezone}', ''), 'UTC'), ordered_at)
        )
    end as order_date,
    shop,
    ${orders_added}
    lacks_statuses,
    is_line,
    arrived_at,
    source_file,
    source_row,
    source_line,
    -- The first fault in column order, up to the amount. A line may leave out what another has.
    case
        when load_fault is not null then load_fault
        when order_id_text is null and ref is null then 'missing_order_id'
        when ref_id is null and (stated_id is null or stated_id < 0) then 'invalid_order_id'
        when is_deleted and not is_line then null
        when ordered_at_text is null and order_date_text is null and not is_line
            then 'missing_ordered_at'
        when ordered_at_text is not null and order_time is null then 'invalid_ordered_at'
        when order_date_text is not null and order_day is null then 'invalid_order_date'
        when quantity_text is not null and quantity is null then 'invalid_quantity'
        when unit_price_text is not null and unit_price is null then 'invalid_unit_price'
        when amount is null and amount_text is not null then 'invalid_amount'
        when amount is null and quantity is not null and unit_price is not null
            then 'invalid_amount'
        when order_total_text is not null and order_total is null and (is_line or amount is null)
            then 'invalid_order_total'
    end as sale_fault,
    -- The first fault among the other columns.
    case
        when updated_at_text is not null and updated_at is null then 'invalid_updated_at'
        when is_deleted and not is_line then null
        when is_deleted_text is not null and is_deleted is null then 'invalid_is_deleted'
        when not regexp_like(currency, '[A-Z]{3}') then 'invalid_currency'
        when currency <> nullif(upper('${currency}'), '') then 'other_currency'
        when line_number_text is not null and line_number is null then 'invalid_line_number'
        when refunded_amount_text is not null and refunded_amount is null
            then 'invalid_refunded_amount'
        when is_summary_text is not null and is_summary is null then 'invalid_is_summary'
        else added_fault
    end as detail_fault
from priced;
