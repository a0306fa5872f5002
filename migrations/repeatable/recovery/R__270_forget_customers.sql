-- Written by firn new sql. Remove this line to keep the file by hand.

-- The first step of a rebuild: forgets what a changed rule or a retraction has made untrue, so that
-- the merge finds each rightful version afresh. The batch holds every standing row.
create or replace procedure ops.forget_customers()
returns varchar
language sql
execute as owner
as $$
begin
    delete from silver.rejected_customers as rejects
    where not exists (
        select 1
        from ops.customer_batch as batch
        where batch.source_file = rejects.source_file
            and batch.arrived_at = rejects.arrived_at
            and batch.source_row = rejects.source_row
            and batch.reject_reason = rejects.reason
    );

    delete from silver.customers as kept
    where not exists (
        select 1
        from ops.customer_batch as batch
        where batch.source_file = kept.source_file
            and batch.arrived_at = kept.arrived_at
            and batch.source_row = kept.source_row
            and batch.customer_id = kept.customer_id
            and batch.customer_name is not distinct from kept.customer_name
            and batch.region is not distinct from kept.region
            and batch.updated_at is not distinct from kept.updated_at
            and batch.reject_reason is null
    );

    -- Nothing tells a doubled row from its twin, so both go, and the merge writes one again.
    delete from silver.rejected_customers as rejects
    using (
        select source_file, arrived_at, source_row
        from silver.rejected_customers
        group by source_file, arrived_at, source_row
        having count(*) > 1
    ) as doubled
    where rejects.source_file = doubled.source_file
        and rejects.arrived_at = doubled.arrived_at
        and rejects.source_row = doubled.source_row;

    delete from silver.customers as kept
    using (
        select customer_id
        from silver.customers
        group by customer_id
        having count(*) > 1
    ) as doubled
    where kept.customer_id = doubled.customer_id;
    return 'Forgotten';
end;
$$;
