-- Written by firn new sql. Remove this line to keep the file by hand.

-- One row per bad row of the batch that is not among the rejects yet, with its values as they came.
create or replace view ops.unlisted_customer_rejects as
select
    batch.source_file, batch.source_row, batch.reject_reason as reason, raw.arrived_at,
    raw.customer_id, raw.customer_name, raw.region, raw.updated_at
from ops.customer_batch as batch
inner join bronze.customers as raw
    on batch.source_file = raw.source_file
    and batch.arrived_at = raw.arrived_at
    and batch.source_row = coalesce(raw.source_record + 1, raw.source_row)
where batch.reject_reason is not null
    and not exists (
        select 1
        from silver.rejected_customers as rejects
        where rejects.source_file = batch.source_file
            and rejects.arrived_at = batch.arrived_at
            and rejects.source_row = batch.source_row
    );
