-- Written by firn new sql. Remove this line to keep the file by hand.

-- Each feed's part in a correction. All of it runs in the caller's transaction.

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

-- Takes the rows of a file that has just been retracted out of its feed.
create or replace procedure ops.retract_rows(file_path varchar, started_at timestamp_ntz)
returns varchar
language sql
execute as owner
as $$
declare
    due resultset;
    no_merge exception (-20002, 'A feed in ops.feeds has no merge. Run firn new sql.');
begin
    due := (select distinct feed from ops.retractions where source_file = :file_path);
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
