-- Written by firn new sql. Remove this line to keep the file by hand.

-- Merges the customers files listed in ops.batch_files into Silver, in the caller's transaction.
-- Merging a file a second time changes nothing.
--
-- In a rebuild the list holds every standing file, so whatever the batch lacks must go.
create or replace procedure ops.merge_customer_files(is_rebuild boolean)
returns varchar
language sql
execute as owner
as $$
declare
    first_arrival timestamp_ntz;
    last_arrival timestamp_ntz;
    erasure_count integer;
begin
    -- Bronze is stored in order of arrival, so these bounds keep a batch from scanning all of it.
    select min(arrived_at), max(arrived_at), (select count(*) from ops.erasures)
    into :first_arrival, :last_arrival, :erasure_count
    from ops.batch_files
    where feed = 'customers';

    if (erasure_count > 0) then
        call ops.blank_customers(:first_arrival, :last_arrival);
    end if;

    insert into ops.customer_batch
    select parsed.*
    from bronze.parsed_customers as parsed
    inner join ops.batch_files as files
        on parsed.source_file = files.source_file and parsed.arrived_at = files.arrived_at
    where files.feed = 'customers' and parsed.arrived_at between :first_arrival and :last_arrival;

    if (is_rebuild) then
        call ops.forget_customers();
    end if;
    call ops.reject_customers(:first_arrival, :last_arrival);

    -- Each key's newest row in the batch becomes its version, unless the one on record is newer.
    merge into silver.customers as versions
    using (
        select
            customer_id, customer_name, region, updated_at, arrived_at, source_file, source_row
        from ops.customer_batch
        where reject_reason is null
        qualify row_number() over (
            partition by customer_id
            order by updated_at desc nulls last, arrived_at desc, source_file desc, source_row desc
        ) = 1
    ) as newest
        on versions.customer_id = newest.customer_id
    when matched and ops.is_newer(
        newest.updated_at, newest.arrived_at, newest.source_file, newest.source_row,
        versions.updated_at, versions.arrived_at, versions.source_file, versions.source_row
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
