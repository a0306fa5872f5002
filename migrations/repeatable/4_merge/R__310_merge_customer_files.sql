-- Written by firn new sql. Remove this line to keep the file by hand.

-- Merges the customers files listed in ops.batch_files into Silver, in the caller's transaction.
-- Merging a file a second time changes nothing. Bronze is stored in order of arrival, so the two
-- times keep a batch from scanning all of it. The occasion is one of:
--   arrival      The list holds the new files.
--   rebuild      It holds every standing file, so whatever the batch lacks must go.
--   retraction   There is no list. The caller has filled the batch.
create or replace procedure ops.merge_customer_files(
    occasion varchar,
    first_arrival timestamp_ntz,
    last_arrival timestamp_ntz,
    has_erasures boolean
)
returns varchar
language sql
execute as owner
as $$
begin
    if (has_erasures) then
        call ops.blank_customers(:first_arrival, :last_arrival);
    end if;

    if (occasion <> 'retraction') then
        insert into ops.customer_batch
        select parsed.*
        from bronze.parsed_customers as parsed
        inner join ops.batch_files as files
            on parsed.source_file = files.source_file and parsed.arrived_at = files.arrived_at
        where files.feed = 'customers' and parsed.arrived_at between :first_arrival and :last_arrival;

        if (occasion = 'rebuild') then
            call ops.forget_customers();
        end if;

        insert into silver.rejected_customers (
            source_file, source_row, reason, arrived_at,
            customer_id, customer_name, region, updated_at
        )
        select *
        from ops.unlisted_customer_rejects
        where arrived_at between :first_arrival and :last_arrival;
    end if;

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
