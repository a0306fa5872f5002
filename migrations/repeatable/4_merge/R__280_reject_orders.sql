-- Written by firn new sql. Remove this line to keep the file by hand.

-- One row per bad row of the batch that is not among the rejects yet, with its values as they came.
create or replace view ops.unlisted_order_rejects as
select
    batch.source_file, batch.source_row, batch.reject_reason as reason, raw.arrived_at,
    raw.order_id, raw.customer_id, raw.sku, raw.ordered_at, raw.order_date, raw.channel, raw.status,
    raw.quantity, raw.unit_price, raw.amount, raw.updated_at, raw.is_deleted, raw.order_ref,
    raw.currency, raw.order_total, raw.line_number, raw.refunded_amount, raw.shop, raw.refund_of,
    raw.is_summary
from ops.order_batch as batch
inner join bronze.orders as raw
    on batch.source_file = raw.source_file
    and batch.arrived_at = raw.arrived_at
    and batch.source_row = coalesce(raw.source_record + 1, raw.source_row)
    and batch.source_line is not distinct from raw.line_number
where batch.reject_reason is not null
    and not exists (
        select 1
        from silver.rejected_orders as rejects
        where rejects.source_file = batch.source_file
            and rejects.arrived_at = batch.arrived_at
            and rejects.source_row = batch.source_row
            and rejects.line_number is not distinct from batch.source_line
    );
