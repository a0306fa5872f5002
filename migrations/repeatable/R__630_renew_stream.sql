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
    select max(
        'create or replace stream ' || stream || ' copy grants on table ' || source || settings
    )
    into :replacement
    from (
        select raw_stream as stream, raw_table as source, ' append_only = true' as settings
        from ops.feeds
        union all
        select 'silver.orders_stream', 'silver.orders', ''
    ) as streams
    where stream = lower(:stream_name);

    if (replacement is null) then
        return false;
    end if;
    execute immediate :replacement;

    -- The change log now has nothing to wait for, so ops.reprocess may fill its gap.
    if (lower(stream_name) = 'silver.orders_stream') then
        update ops.builds
        set revision = (select max(revision) from ops.silver_state)
        where table_name = 'silver.order_changes';
    end if;
    return true;
end;
$$;
