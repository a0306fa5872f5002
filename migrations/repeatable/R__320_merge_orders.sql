-- Merges the files of every feed that ops.batch_files lists, in the caller's transaction.
create or replace procedure ops.merge_batch(is_rebuild boolean)
returns varchar
language sql
execute as owner
as $$
begin
    call ops.merge_customer_files(:is_rebuild);
    call ops.merge_order_files(:is_rebuild);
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

    insert into ops.batch_files (feed, source_file, arrived_at)
    select distinct 'customers', source_file, arrived_at from bronze.customers_stream
    union all
    select distinct 'orders', source_file, arrived_at from bronze.orders_stream;
    file_count := sqlrowcount;

    if (file_count > 0) then
        insert into ops.merged_files (feed, source_file, arrived_at, merged_at)
        select files.feed, files.source_file, files.arrived_at, sysdate()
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
