-- Merges the customers files listed in ops.batch_files into Silver, in the caller's transaction.
-- It is a plainer ops.merge_order_files, without deletions, and the one to copy for a new feed.
create or replace procedure ops.merge_customer_files(is_rebuild boolean)
returns varchar
language sql
execute as owner
as $$
declare
    first_arrival timestamp_ntz;
    last_arrival timestamp_ntz;
begin
    select min(arrived_at), max(arrived_at) into :first_arrival, :last_arrival
    from ops.batch_files
    where feed = 'customers';

    if (first_arrival is null and not is_rebuild) then
        return 'No new files';
    end if;

    insert into ops.customer_batch
    select parsed.*
    from bronze.parsed_customers as parsed
    inner join ops.batch_files as files
        on parsed.source_file = files.source_file and parsed.arrived_at = files.arrived_at
    where files.feed = 'customers' and parsed.arrived_at between :first_arrival and :last_arrival;

    if (is_rebuild) then
        delete from silver.rejected_customers as rejects
        where not exists (
            select 1
            from ops.customer_batch as batch
            where batch.source_file = rejects.source_file
                and batch.arrived_at = rejects.arrived_at
                and batch.source_row = rejects.source_row
                and batch.reject_reason = rejects.reason
        );

        delete from silver.customers as customers
        where not exists (
            select 1
            from ops.customer_batch as batch
            where batch.customer_id = customers.customer_id
                and batch.source_file = customers.source_file
                and batch.arrived_at = customers.arrived_at
                and batch.source_row = customers.source_row
                and batch.customer_name is not distinct from customers.customer_name
                and batch.region is not distinct from customers.region
                and batch.updated_at is not distinct from customers.updated_at
                and batch.reject_reason is null
        );
    end if;

    insert into silver.rejected_customers (
        source_file, source_row, reason, arrived_at,
        customer_id, customer_name, region, updated_at
    )
    select
        batch.source_file, batch.source_row, batch.reject_reason, batch.arrived_at,
        raw.customer_id, raw.customer_name, raw.region, raw.updated_at
    from ops.customer_batch as batch
    inner join bronze.customers as raw
        on batch.source_file = raw.source_file
        and batch.arrived_at = raw.arrived_at
        and batch.source_row = coalesce(raw.source_record + 1, raw.source_row)
    where batch.reject_reason is not null
        and raw.arrived_at between :first_arrival and :last_arrival
        and not exists (
            select 1
            from silver.rejected_customers as rejects
            where rejects.source_file = batch.source_file
                and rejects.arrived_at = batch.arrived_at
                and rejects.source_row = batch.source_row
        );

    merge into silver.customers as customers
    using (
        select customer_id, customer_name, region, updated_at, arrived_at, source_file, source_row
        from ops.customer_batch
        where reject_reason is null
        qualify row_number() over (
            partition by customer_id
            order by updated_at desc nulls last, arrived_at desc, source_file desc, source_row desc
        ) = 1
    ) as newest
        on customers.customer_id = newest.customer_id
    when matched and ops.is_newer(
        newest.updated_at, newest.arrived_at, newest.source_file, newest.source_row,
        customers.updated_at, customers.arrived_at, customers.source_file, customers.source_row
    ) then update set
        customer_name = newest.customer_name,
        region = newest.region,
        updated_at = newest.updated_at,
        arrived_at = newest.arrived_at,
        source_file = newest.source_file,
        source_row = newest.source_row
    when not matched then insert (
        customer_id, customer_name, region, updated_at, arrived_at, source_file, source_row
    ) values (
        newest.customer_id, newest.customer_name, newest.region, newest.updated_at,
        newest.arrived_at, newest.source_file, newest.source_row
    );

    truncate table ops.customer_batch;
    return 'Merged';
end;
$$;
