-- Written by firn new sql. Remove this line to keep the file by hand.

-- One row per row of bronze.orders, with each column read as its declared kind.
-- Those that the declaration leaves to the hand-written rules are still text, as they came.
create or replace view bronze.cast_orders as
with cleaned as (
    select
        order_id, customer_id, sku, ordered_at, order_date, channel, status, quantity, unit_price,
        amount, updated_at, is_deleted, order_ref, currency, order_total, line_number,
        refunded_amount, shop, refund_of, is_summary,
        arrived_at,
        source_file,
        -- A pipe fills any column that a file names, except source_record. So where that is set,
        -- it alone says where the row stands, and the file has no say.
        coalesce(source_record + 1, source_row) as source_row,
        iff(source_record is null, load_fault, null) as load_fault
    from bronze.orders
),

typed as (
    select
        cleaned.*
    from cleaned
)

select
    order_id, customer_id, sku, ordered_at, order_date, channel, status, quantity, unit_price,
    amount, updated_at, is_deleted, order_ref, currency, order_total, line_number, refunded_amount,
    shop, refund_of, is_summary, load_fault,
    arrived_at,
    source_file,
    source_row,
    -- The first fault.
    case
        when load_fault is not null then load_fault
    end as reject_reason
from typed;
