-- One row per derived table that has caught up with Silver, and so can be compared with it.
create or replace view ops.current_builds as
select builds.table_name
from ops.builds as builds
inner join ops.silver_state as silver_state on builds.revision = silver_state.revision;

-- The body of the task ops.record_order_changes: one row for each order that has changed.
create or replace procedure ops.record_order_changes()
returns varchar
language sql
execute as owner
as $$
declare
    silver_revision integer;
    change_count integer;
begin
    -- Read before the stream is, so that the log never claims a revision that it has not seen.
    select revision into :silver_revision from ops.silver_state;

    begin transaction;

    -- A stream shows an update as a DELETE and an INSERT. Pairing them by order_id, and not by
    -- metadata$isupdate, also covers an order that was deleted and came back between two runs.
    insert into silver.order_changes (
        order_id, change_type, old_status, new_status, changed_at, order_ref
    )
    with old_rows as (
        select order_id, order_ref, status
        from silver.orders_stream
        where metadata$action = 'DELETE'
    ),

    new_rows as (
        select order_id, order_ref, status
        from silver.orders_stream
        where metadata$action = 'INSERT'
    )

    select
        coalesce(new_rows.order_id, old_rows.order_id),
        case
            when old_rows.order_id is null then 'INSERT'
            when new_rows.order_id is null then 'DELETE'
            else 'UPDATE'
        end,
        old_rows.status,
        new_rows.status,
        sysdate(),
        coalesce(new_rows.order_ref, old_rows.order_ref)
    from new_rows
    full outer join old_rows on new_rows.order_id = old_rows.order_id;
    change_count := sqlrowcount;

    update ops.builds set revision = :silver_revision where table_name = 'silver.order_changes';

    commit;
    return 'Changes logged: ' || change_count;
exception
    when other then
        rollback;
        raise;
end;
$$;
