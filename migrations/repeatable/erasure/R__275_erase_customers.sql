-- Written by firn new sql. Remove this line to keep the file by hand.

-- What firn erase does to customers, and what keeps an erased person out of its later files.

-- One row per Bronze row that names an erased person: as its person, in a personal column if it has
-- no person, or in any column if its cells have slipped. Each is tried by the rules and as written.
create or replace view ops.customer_rows_to_erase as
with salts as (
    select max(salt) as salt from ops.erasures
),

erased as (
    select digest from ops.erasures where person_column = 'customer_id'
),

written as (
    select
        source_file, arrived_at, coalesce(source_record + 1, source_row) as source_row, load_fault,
        customer_id, customer_name, region, updated_at
    from bronze.customers
),

ragged as (
    select
        source_file, arrived_at, source_row,
        customer_id, customer_name, region, updated_at
    from written
    where load_fault = 'ragged_row'
),

unowned as (
    select
        written.customer_name,
        to_varchar(parsed.customer_name) as customer_name_read,
        parsed.source_file,
        parsed.arrived_at,
        parsed.source_row
    from bronze.parsed_customers as parsed
    inner join written
        on parsed.source_file = written.source_file
        and parsed.arrived_at = written.arrived_at
        and parsed.source_row = written.source_row
    where parsed.customer_id is null
),

cells as (
    select source_file, arrived_at, source_row, to_varchar(customer_id) as cell, false as is_key
    from bronze.parsed_customers
    union all select source_file, arrived_at, source_row, customer_id, false from written
    union all select source_file, arrived_at, source_row, customer_name, false from unowned
    union all select source_file, arrived_at, source_row, customer_name_read, false from unowned
    union all select source_file, arrived_at, source_row, customer_id, true from ragged
    union all select source_file, arrived_at, source_row, customer_name, false from ragged
    union all select source_file, arrived_at, source_row, region, false from ragged
    union all select source_file, arrived_at, source_row, updated_at, false from ragged
)

select cells.source_file, cells.arrived_at, cells.source_row, boolor_agg(cells.is_key) as is_in_key
from cells
cross join salts
-- An address is listed in lower case, and matches in any. One that is listed as spelt matches so.
where ops.digest(salts.salt, cells.cell) in (select digest from erased)
    or ops.digest(salts.salt, iff(cells.cell like '%@%', lower(cells.cell), null)) in (
        select digest from erased
    )
group by cells.source_file, cells.arrived_at, cells.source_row;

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
    ) or to_varchar(customer_id) like '%@%' and ops.digest(:salt_text, lower(to_varchar(customer_id))) in (
        select digest from ops.erasures where person_column = 'customer_id'
    );

    update ops.corrections
    set row_key = 'erased'
    where table_name in ('silver.customers')
        and (ops.digest(:salt_text, row_key) in (
            select digest from ops.erasures where person_column = 'customer_id'
        ) or row_key like '%@%' and ops.digest(:salt_text, lower(row_key)) in (
            select digest from ops.erasures where person_column = 'customer_id'
        ));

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
