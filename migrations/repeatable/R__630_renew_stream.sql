-- Replaces a stale stream, which is the only cure for one, and returns whether the stream is one of
-- ours. What it held is lost to the task: firn reprocess calls this first, then recovers the rows.
create or replace procedure ops.renew_stream(stream_name varchar)
copy grants
returns boolean
language sql
execute as owner
as $$
declare
    replacement varchar;
begin
    if (lower(stream_name) = 'silver.orders_stream') then
        create or replace stream silver.orders_stream copy grants on table silver.orders;

        -- The change log now has nothing to wait for, so ops.reprocess may fill its gap.
        update ops.builds
        set revision = (select max(revision) from ops.silver_state)
        where table_name = 'silver.order_changes';
        return true;
    end if;

    select max(
        'create or replace stream ' || raw_stream || ' copy grants on table ' || raw_table
        || ' append_only = true'
    )
    into :replacement
    from ops.feeds
    where raw_stream = lower(:stream_name);

    if (replacement is null) then
        return false;
    end if;
    execute immediate :replacement;
    return true;
end;
$$;
