-- Written by firn new sql. Remove this line to keep the file by hand.

-- Lists the batch's bad rows among the rejects, once each, with their values as they came.
create or replace procedure ops.reject_customers(
    first_arrival timestamp_ntz,
    last_arrival timestamp_ntz
)
returns varchar
language sql
execute as owner
as $$
begin
    insert into silver.rejected_customers (
        source_file, source_row, reason, arrived_at,
        customer_id, customer_name, region, updated_at
    )
    select
        batch.source_file, batch.source_row, batch.reject_reason, batch.arrived_at,
        raw.customer_id, raw.customer_name, raw.region, raw.updated_at
    from ops.customer_batch as batch
    inner join bronze.customers as raw
        on batch.source_file = raw.source_file
        and batch.arrived_at = raw.arrived_at
        and batch.source_row = coalesce(raw.source_record + 1, raw.source_row)
    where batch.reject_reason is not null
        and raw.arrived_at between :first_arrival and :last_arrival
        and not exists (
            select 1
            from silver.rejected_customers as rejects
            where rejects.source_file = batch.source_file
                and rejects.arrived_at = batch.arrived_at
                and rejects.source_row = batch.source_row
        );
    return 'Listed';
end;
$$;
