-- Written by firn new sql. Remove this line to keep the file by hand.

-- Takes one retracted file's rows out of Silver, in the caller's transaction, and lists what moves
-- in ops.corrections. Only the keys whose newest version is in that file can change, so only their
-- other versions are read whole from Bronze, and merged again.
create or replace procedure ops.retract_customers(file_path varchar, started_at timestamp_ntz)
returns varchar
language sql
execute as owner
as $$
declare
    first_arrival timestamp_ntz;
    last_arrival timestamp_ntz;
begin
    -- The search reads the key's columns only. What it finds narrows the reading of whole rows.
    insert into ops.found_rows (arrived_at, source_row)
    select arrived_at, source_row
    from ops.standing_customers
    where customer_id in (
        select customer_id from silver.customers where source_file = :file_path
    );

    select min(arrived_at), max(arrived_at) into :first_arrival, :last_arrival
    from ops.found_rows;

    insert into ops.customer_batch
    select *
    from ops.standing_customers
    where arrived_at between :first_arrival and :last_arrival
        and source_row in (select source_row from ops.found_rows)
        and reject_reason is null
        and customer_id in (
            select customer_id from silver.customers where source_file = :file_path
        );

    insert into ops.corrections (corrected_at, table_name, row_key, correction)
    select distinct
        :started_at, 'silver.customers', to_varchar(customer_id),
        iff(batch.source_file is null, 'removed', 'changed')
    from silver.customers as kept
    left join ops.customer_batch as batch using (customer_id)
    where kept.source_file = :file_path
    union all
    select distinct
        :started_at, 'silver.rejected_customers', source_file || ':' || source_row, 'removed'
    from silver.rejected_customers
    where source_file = :file_path;

    delete from silver.rejected_customers where source_file = :file_path;

    delete from silver.customers where source_file = :file_path;
    call ops.merge_customer_files('retraction', :first_arrival, :last_arrival, false);
    return 'Retracted';
end;
$$;
