-- Written by firn new sql. Remove this line to keep the file by hand.

-- What firn erase does to customers, and what keeps an erased person out of its later files.

-- One row per Bronze row that names an erased person: by the rules, as it was written, or, in a row
-- whose cells have slipped, in any column.
create or replace view ops.customer_rows_to_erase as
with salts as (
    select max(salt) as salt from ops.erasures
),

erased as (
    select digest from ops.erasures where person_column = 'customer_id'
)

select parsed.source_file, parsed.arrived_at, parsed.source_row
from bronze.parsed_customers as parsed
cross join salts
inner join erased on erased.digest = ops.digest(salts.salt, to_varchar(parsed.customer_id))
union
select raw.source_file, raw.arrived_at, coalesce(raw.source_record + 1, raw.source_row)
from bronze.customers as raw
cross join salts
inner join erased on erased.digest = ops.digest(salts.salt, raw.customer_id)
union
select raw.source_file, raw.arrived_at, coalesce(raw.source_record + 1, raw.source_row)
from bronze.customers as raw
cross join salts
inner join erased on erased.digest in (
    ops.digest(salts.salt, raw.customer_id),
    ops.digest(salts.salt, raw.customer_name),
    ops.digest(salts.salt, raw.region),
    ops.digest(salts.salt, raw.updated_at)
)
where raw.load_fault = 'ragged_row';

-- Empties those rows' cells, in the files that arrived between two times. The rows
-- stay, so that Bronze still has as many as were loaded. They count as rejects.
create or replace procedure ops.blank_customers(
    first_arrival timestamp_ntz,
    last_arrival timestamp_ntz
)
returns varchar
language sql
execute as owner
as $$
begin
    insert into ops.erased_files (feed, source_file, erased_at)
    select distinct 'customers', source_file, sysdate()
    from ops.customer_rows_to_erase
    where arrived_at between :first_arrival and :last_arrival;

    if (sqlrowcount = 0) then
        return 'Nobody';
    end if;

    update bronze.customers as raw
    set
        customer_id = null,
        customer_name = null,
        region = null,
        updated_at = null,
        source_row = listed.source_row,
        source_record = null,
        load_fault = 'erased'
    from ops.customer_rows_to_erase as listed
    where raw.source_file = listed.source_file
        and raw.arrived_at = listed.arrived_at
        and coalesce(raw.source_record + 1, raw.source_row) = listed.source_row
        and listed.arrived_at between :first_arrival and :last_arrival;
    return 'Blanked';
end;
$$;

-- Takes every erased person out of Bronze and Silver, in the caller's transaction. It applies no
-- rule afresh, so nothing else changes.
create or replace procedure ops.erase_customers(started_at timestamp_ntz, salt_text varchar)
returns varchar
language sql
execute as owner
as $$
begin
    call ops.blank_customers('0001-01-01'::timestamp_ntz, '9999-12-31'::timestamp_ntz);

    delete from silver.customers
    where ops.digest(:salt_text, to_varchar(customer_id)) in (
        select digest from ops.erasures where person_column = 'customer_id'
    );

    update ops.corrections
    set row_key = 'erased'
    where table_name in ('silver.customers')
        and ops.digest(:salt_text, row_key) in (
            select digest from ops.erasures where person_column = 'customer_id'
        );

    delete from silver.rejected_customers as rejects
    using bronze.customers as raw
    where raw.load_fault = 'erased'
        and rejects.source_file = raw.source_file
        and rejects.arrived_at = raw.arrived_at
        and rejects.source_row = raw.source_row;

    insert into silver.rejected_customers (source_file, source_row, reason, arrived_at)
    select source_file, source_row, reject_reason, arrived_at
    from ops.standing_customers
    where reject_reason = 'erased';
    return 'Erased';
end;
$$;
