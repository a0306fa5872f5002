-- Written by firn new sql. Remove this line to keep the file by hand.

-- Merges the files that ops.batch_files lists, in the caller's transaction. A feed that has none
-- costs nothing, except in a rebuild.
create or replace procedure ops.merge_batch(is_rebuild boolean)
returns varchar
language sql
execute as owner
as $$
declare
    due resultset default (
        select feed
        from ops.feeds
        where :is_rebuild or feed in (select feed from ops.batch_files)
        order by feed
    );
    no_merge exception (-20002, 'A feed in ops.feeds has no merge. Run firn new sql.');
begin
    for batch in due do
        case (batch.feed)
            when 'orders' then call ops.merge_order_files(:is_rebuild);
            when 'customers' then call ops.merge_customer_files(:is_rebuild);
            else raise no_merge;
        end case;
    end for;
    truncate table ops.batch_files;
    return 'Merged';
end;
$$;

-- The body of the task ops.merge_orders. The streams say which files are new. Their positions,
-- Silver and the rejects move in one transaction, so a failed run loses nothing and a repeated
-- one doubles nothing.
create or replace procedure ops.merge_orders()
returns varchar
language sql
execute as owner
as $$
declare
    file_count integer;
begin
    begin transaction;
    update ops.silver_state set locked_at = sysdate();

    insert into ops.batch_files (feed, source_file, arrived_at, row_count)
    select feed, source_file, arrived_at, count(*)
    from (
        select feed, source_file, arrived_at from ops.merged_files where false
        union all select 'orders', source_file, arrived_at from bronze.orders_stream
        union all select 'customers', source_file, arrived_at from bronze.customers_stream
    ) as new_rows
    group by feed, source_file, arrived_at;
    file_count := sqlrowcount;

    if (file_count > 0) then
        insert into ops.merged_files (feed, source_file, arrived_at, merged_at, row_count)
        select files.feed, files.source_file, files.arrived_at, sysdate(), files.row_count
        from ops.batch_files as files
        left join ops.merged_files as merged
            on files.feed = merged.feed
            and files.source_file = merged.source_file
            and files.arrived_at = merged.arrived_at
        where merged.source_file is null;

        -- A file can be retracted while it is still waiting.
        delete from ops.batch_files as files
        using ops.retractions as retractions
        where files.feed = retractions.feed
            and files.source_file = retractions.source_file
            and files.arrived_at = retractions.arrived_at;

        call ops.merge_batch(false);
        update ops.silver_state set revision = revision + 1;
    end if;

    commit;
    return 'Files merged: ' || file_count;
exception
    when other then
        rollback;
        raise;
end;
$$;

-- A skipped root skips its children, so the condition names their streams too. Testing it needs no
-- warehouse: while nothing arrives, none wakes.
alter task ops.merge_orders modify when
    system$stream_has_data('silver.orders_stream')
    or system$stream_has_data('bronze.orders_stream')
    or system$stream_has_data('bronze.customers_stream')
;

alter task ops.merge_orders set schedule = '${schedule}';

-- Where roots are kept suspended, the deploy afterwards gives each stream's table the longest
-- extension. This undoes that once they no longer are. Here they are ${roots}.
alter table bronze.orders unset max_data_extension_time_in_days;
alter table bronze.customers unset max_data_extension_time_in_days;
