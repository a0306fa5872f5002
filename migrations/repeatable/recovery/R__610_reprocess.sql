-- Brings Silver in line with all of Bronze under today's rules, in one transaction, and returns
-- how many rows of each table that takes. firn reprocess calls it.
create or replace procedure ops.reprocess(is_dry_run boolean)
copy grants
returns table (table_name varchar, added integer, changed integer, removed integer)
language sql
execute as owner
as $$
declare
    started_at timestamp_ntz;
    earlier_revision integer;
    is_settled boolean;
    counts resultset;
begin
    select revision into :earlier_revision from ops.silver_state;
    begin transaction;
    update ops.silver_state set locked_at = sysdate();
    select locked_at, revision = :earlier_revision into :started_at, :is_settled
    from ops.silver_state;

    -- A transaction sees the streams as they were when it began. If a merge has come between that
    -- and the lock, its changes would look lost.
    if (is_settled and not is_dry_run) then
        call ops.mend_logs(:started_at);
    end if;

    -- Take in the files that a stream has lost. Those that are merely waiting come along, and the
    -- task will find nothing left to do for them.
    insert into ops.merged_files (feed, source_file, arrived_at, merged_at, row_count)
    select arrived.feed, arrived.source_file, arrived.arrived_at, :started_at, arrived.row_count
    from ops.arrived_files as arrived
    left join ops.merged_files as merged
        on arrived.feed = merged.feed
        and arrived.source_file = merged.source_file
        and arrived.arrived_at = merged.arrived_at
    where merged.source_file is null;

    call ops.fill_columns();
    call ops.rebuild_silver(:started_at, :is_dry_run);
    counts := (
        select table_name, added, changed, removed
        from ops.correction_counts
        where corrected_at = :started_at
        order by table_name
    );

    if (is_dry_run) then
        rollback;
    else
        commit;
    end if;
    return table(counts);
exception
    when other then
        rollback;
        raise;
end;
$$;
