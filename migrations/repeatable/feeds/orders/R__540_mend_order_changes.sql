-- What firn reprocess does for the change log, once its stream has gone stale or been replaced.

create or replace procedure ops.renew_orders_stream()
returns varchar
language sql
execute as owner
as $$
begin
    create or replace stream silver.orders_stream copy grants on table silver.orders;

    -- The log now has nothing to wait for, so its gap may be filled.
    update ops.builds
    set revision = (select max(revision) from ops.silver_state)
    where table_name = 'silver.order_changes';
    return 'Replaced';
end;
$$;

create or replace procedure ops.mend_order_changes(started_at timestamp_ntz)
returns varchar
language sql
execute as owner
as $$
declare
    is_drained boolean;
begin
    -- A gap can be told from a backlog only while the stream is empty.
    select count(*) = 0 into :is_drained from silver.orders_stream;
    if (is_drained) then
        insert into silver.order_changes (
            order_id, change_type, old_status, new_status, changed_at, order_ref
        )
        select order_id, change_type, old_status, new_status, :started_at, order_ref
        from ops.check_order_changes;
    end if;
    return 'Mended';
end;
$$;
