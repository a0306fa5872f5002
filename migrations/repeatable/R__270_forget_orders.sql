-- The first step of a rebuild: forgets what a changed rule or a retraction has made untrue, so that
-- the merge finds the rightful version as it would for a new order. ops.order_batch holds every
-- standing row.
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

    delete from silver.order_versions as versions
    where not exists (
        select 1
        from ops.order_batch as batch
        where batch.order_id = versions.order_id
            and batch.order_ref is not distinct from versions.order_ref
            and batch.source_file = versions.source_file
            and batch.arrived_at = versions.arrived_at
            and batch.source_row = versions.source_row
            and batch.updated_at is not distinct from versions.updated_at
            and batch.is_deleted = versions.is_deleted
            and batch.is_first_row
            and batch.reject_reason is null
    );

    delete from silver.orders as orders
    where not exists (
        select 1
        from ops.order_batch as batch
        where batch.order_id = orders.order_id and batch.reject_reason is null
    );
    return 'Forgotten';
end;
$$;
