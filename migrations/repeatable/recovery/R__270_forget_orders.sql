-- Written by firn new sql. Remove this line to keep the file by hand.

-- The first step of a rebuild: forgets what a changed rule or a retraction has made untrue, so that
-- the merge finds each rightful version afresh. The batch holds every standing row.
create or replace procedure ops.forget_orders()
returns varchar
language sql
execute as owner
as $$
begin
    delete from silver.rejected_orders as rejects
    where not exists (
        select 1
        from ops.order_batch as batch
        where batch.source_file = rejects.source_file
            and batch.arrived_at = rejects.arrived_at
            and batch.source_row = rejects.source_row
            and batch.source_line is not distinct from rejects.line_number
            and batch.reject_reason = rejects.reason
    );

    delete from silver.order_versions as kept
    where not exists (
        select 1
        from ops.order_batch as batch
        where batch.source_file = kept.source_file
            and batch.arrived_at = kept.arrived_at
            and batch.source_row = kept.source_row
            and batch.order_id = kept.order_id
            and batch.is_deleted is not distinct from kept.is_deleted
            and batch.updated_at is not distinct from kept.updated_at
            and batch.order_ref is not distinct from kept.order_ref
            and batch.reject_reason is null and batch.is_first_row
    );

    delete from silver.orders as kept
    where not exists (
        select 1
        from ops.order_batch as batch
        where batch.reject_reason is null
            and batch.order_id = kept.order_id
    );

    delete from silver.order_lines as kept
    where not exists (
        select 1
        from ops.order_batch as batch
        where batch.reject_reason is null
            and batch.order_id = kept.order_id
    );

    -- Nothing tells a doubled row from its twin, so both go, and the merge writes one again.
    delete from silver.rejected_orders as rejects
    using (
        select source_file, arrived_at, source_row
        from silver.rejected_orders
        group by source_file, arrived_at, source_row, line_number
        having count(*) > 1
    ) as doubled
    where rejects.source_file = doubled.source_file
        and rejects.arrived_at = doubled.arrived_at
        and rejects.source_row = doubled.source_row;

    delete from silver.order_versions as kept
    using (
        select order_id
        from silver.order_versions
        group by order_id
        having count(*) > 1
    ) as doubled
    where kept.order_id = doubled.order_id;

    delete from silver.orders as kept
    using (
        select order_id
        from silver.orders
        group by order_id
        having count(*) > 1
    ) as doubled
    where kept.order_id = doubled.order_id;
    return 'Forgotten';
end;
$$;
