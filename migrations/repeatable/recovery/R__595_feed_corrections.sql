-- Written by firn new sql. Remove this line to keep the file by hand.

-- Each feed's part in a correction. All of it runs in the caller's transaction.

-- Judges every snapshot afresh, by today's rules. A rebuild does so before it lists what will change.
create or replace procedure ops.judge_snapshots()
returns varchar
language sql
execute as owner
as $$
begin
    return 'Judged';
end;
$$;

-- Merges every standing file again, and removes whatever they do not give.
create or replace procedure ops.rebuild_feeds()
returns varchar
language sql
execute as owner
as $$
declare
    first_at timestamp_ntz;
    last_at timestamp_ntz;
    has_erasures boolean;
begin
    insert into ops.batch_files (feed, source_file, arrived_at)
    select feed, source_file, arrived_at
    from ops.standing_files;

    select min(arrived_at), max(arrived_at), (select count(*) from ops.erasures) > 0
    into :first_at, :last_at, :has_erasures
    from ops.batch_files;

    call ops.merge_order_files('rebuild', :first_at, :last_at, :has_erasures);
    call ops.merge_customer_files('rebuild', :first_at, :last_at, :has_erasures);
    truncate table ops.batch_files;
    return 'Rebuilt';
end;
$$;

-- Takes back what a file has decided, and decides those keys from the rows that stand now.
create or replace procedure ops.retract_rows(file_path varchar, started_at timestamp_ntz)
returns varchar
language sql
execute as owner
as $$
declare
    due resultset;
    no_merge exception (-20002, 'A feed in ops.feeds has no merge. Run firn new sql.');
begin
    due := (select distinct feed from ops.merged_files where source_file = :file_path);
    for retracted in due do
        case (retracted.feed)
            when 'orders' then call ops.retract_orders(:file_path, :started_at);
            when 'customers' then call ops.retract_customers(:file_path, :started_at);
            else raise no_merge;
        end case;
        truncate table ops.found_rows;
    end for;
    return 'Retracted';
end;
$$;

-- A pipe may commit one file in several transactions, and a merge may come between them. For each
-- file of the batch that has grown since it was merged, this decides its keys afresh, as if it had
-- come whole. The merge calls it, and then takes in the rest.
create or replace procedure ops.reopen_files()
returns varchar
language sql
execute as owner
as $$
declare
    grown resultset;
    arrivals resultset;
    file_path varchar;
    file_rows integer;
    arrival timestamp_ntz;
    started_at timestamp_ntz;
begin
    select locked_at into :started_at from ops.silver_state;

    -- Those keys' rows in the batch's other files are read too, before their merge has emptied them.
    arrivals := (
        select distinct arrived_at from ops.batch_files where exists (select 1 from ops.erasures)
    );
    for batch in arrivals do
        arrival := batch.arrived_at;
        call ops.keep_out_erased(:arrival);
    end for;

    grown := (
        select arrived.source_file, arrived.arrived_at, arrived.row_count
        from ops.arrived_files as arrived
        inner join ops.batch_files as files
            on arrived.source_file = files.source_file and arrived.arrived_at = files.arrived_at
        inner join ops.merged_files as merged
            on arrived.source_file = merged.source_file and arrived.arrived_at = merged.arrived_at
        where files.row_count is null and arrived.row_count > coalesce(merged.row_count, 0)
    );
    for grown_file in grown do
        file_path := grown_file.source_file;
        arrival := grown_file.arrived_at;
        file_rows := grown_file.row_count;

        update ops.merged_files
        set row_count = :file_rows, merged_at = :started_at
        where source_file = :file_path and arrived_at = :arrival;

        call ops.retract_rows(:file_path, :started_at);
    end for;
    return 'Reopened';
end;
$$;
