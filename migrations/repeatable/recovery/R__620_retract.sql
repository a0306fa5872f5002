-- Takes one file back, in one transaction, and returns how many rows of each Silver table that
-- moves. Bronze keeps its rows. firn retract calls it with the file's path in the stage.
create or replace procedure ops.retract(file_path varchar, is_dry_run boolean)
copy grants
returns table (table_name varchar, added integer, changed integer, removed integer)
language sql
execute as owner
as $$
declare
    started_at timestamp_ntz;
    counts resultset;
    loss_count integer;
    no_such_file exception (-20001, 'Bronze has no such file, or it is already retracted.');
    rows_lost exception (
        -20004, 'Silver would lose what Bronze has lost. See ops.bronze_losses, or run firn verify.'
    );
begin
    begin transaction;
    update ops.silver_state set locked_at = sysdate();
    select locked_at into :started_at from ops.silver_state;

    insert into ops.retractions (feed, source_file, arrived_at, retracted_at, retracted_by)
    select arrived.feed, arrived.source_file, arrived.arrived_at, :started_at, current_user()
    from ops.arrived_files as arrived
    left join ops.retractions as retractions
        on arrived.feed = retractions.feed
        and arrived.source_file = retractions.source_file
        and arrived.arrived_at = retractions.arrived_at
    where arrived.source_file = :file_path and retractions.source_file is null;

    if (sqlrowcount = 0) then
        raise no_such_file;
    end if;

    -- The versions that take the file's place are read from Bronze.
    select count(*) into :loss_count from ops.bronze_losses;
    if (loss_count > 0) then
        raise rows_lost;
    end if;

    call ops.retract_rows(:file_path, :started_at);
    update ops.silver_state set revision = revision + 1
    where exists (select 1 from ops.corrections where corrected_at = :started_at);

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

-- Takes back a file that COPY or the pipe could not load, so that firn status stops reporting it.
-- It has no rows in Bronze, so nothing else changes.
create or replace procedure ops.retract_unloaded(feed_name varchar, file_path varchar)
copy grants
returns varchar
language sql
execute as owner
as $$
begin
    insert into ops.retractions (feed, source_file, arrived_at, retracted_at, retracted_by)
    select :feed_name, :file_path, sysdate(), sysdate(), current_user();
    return 'Retracted';
end;
$$;
