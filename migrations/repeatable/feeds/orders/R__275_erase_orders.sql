-- Written by firn new sql. Remove this line to keep the file by hand.

-- What firn erase does to orders, and what keeps an erased person out of its later files.

-- One row per Bronze row that names an erased person: by the rules, as it was written, or, in a row
-- whose cells have slipped, in any column.
create or replace view ops.order_rows_to_erase as
with salts as (
    select max(salt) as salt from ops.erasures
),

erased as (
    select digest from ops.erasures where person_column = 'customer_id'
)

select parsed.source_file, parsed.arrived_at, parsed.source_row
from bronze.parsed_orders as parsed
cross join salts
inner join erased on erased.digest = ops.digest(salts.salt, to_varchar(parsed.customer_id))
union
select raw.source_file, raw.arrived_at, coalesce(raw.source_record + 1, raw.source_row)
from bronze.orders as raw
cross join salts
inner join erased on erased.digest = ops.digest(salts.salt, raw.customer_id)
union
select raw.source_file, raw.arrived_at, coalesce(raw.source_record + 1, raw.source_row)
from bronze.orders as raw
cross join salts
inner join erased on erased.digest in (
    ops.digest(salts.salt, raw.customer_id),
    ops.digest(salts.salt, raw.sku),
    ops.digest(salts.salt, raw.ordered_at),
    ops.digest(salts.salt, raw.order_date),
    ops.digest(salts.salt, raw.channel),
    ops.digest(salts.salt, raw.status),
    ops.digest(salts.salt, raw.quantity),
    ops.digest(salts.salt, raw.unit_price),
    ops.digest(salts.salt, raw.amount),
    ops.digest(salts.salt, raw.updated_at),
    ops.digest(salts.salt, raw.is_deleted),
    ops.digest(salts.salt, raw.currency),
    ops.digest(salts.salt, raw.order_total)
)
where raw.load_fault = 'ragged_row';

-- Empties those rows' personal cells, in the files that arrived between two times. The rows
-- stay, so that Bronze still has as many as were loaded.
create or replace procedure ops.blank_orders(
    first_arrival timestamp_ntz,
    last_arrival timestamp_ntz
)
returns varchar
language sql
execute as owner
as $$
begin
    insert into ops.erased_files (feed, source_file, erased_at)
    select distinct 'orders', source_file, sysdate()
    from ops.order_rows_to_erase
    where arrived_at between :first_arrival and :last_arrival;

    if (sqlrowcount = 0) then
        return 'Nobody';
    end if;

    update bronze.orders as raw
    set
        customer_id = null,
        sku = iff(raw.load_fault = 'ragged_row', null, raw.sku),
        ordered_at = iff(raw.load_fault = 'ragged_row', null, raw.ordered_at),
        order_date = iff(raw.load_fault = 'ragged_row', null, raw.order_date),
        channel = iff(raw.load_fault = 'ragged_row', null, raw.channel),
        status = iff(raw.load_fault = 'ragged_row', null, raw.status),
        quantity = iff(raw.load_fault = 'ragged_row', null, raw.quantity),
        unit_price = iff(raw.load_fault = 'ragged_row', null, raw.unit_price),
        amount = iff(raw.load_fault = 'ragged_row', null, raw.amount),
        updated_at = iff(raw.load_fault = 'ragged_row', null, raw.updated_at),
        is_deleted = iff(raw.load_fault = 'ragged_row', null, raw.is_deleted),
        currency = iff(raw.load_fault = 'ragged_row', null, raw.currency),
        order_total = iff(raw.load_fault = 'ragged_row', null, raw.order_total)
    from ops.order_rows_to_erase as listed
    where raw.source_file = listed.source_file
        and raw.arrived_at = listed.arrived_at
        and coalesce(raw.source_record + 1, raw.source_row) = listed.source_row
        and listed.arrived_at between :first_arrival and :last_arrival;
    return 'Blanked';
end;
$$;

-- Takes every erased person out of Bronze and Silver, in the caller's transaction. It applies no
-- rule afresh, so nothing else changes.
create or replace procedure ops.erase_orders(started_at timestamp_ntz, salt_text varchar)
returns varchar
language sql
execute as owner
as $$
begin
    call ops.blank_orders('0001-01-01'::timestamp_ntz, '9999-12-31'::timestamp_ntz);

    insert into ops.corrections (corrected_at, table_name, row_key, correction)
    select :started_at, 'silver.orders', to_varchar(order_id), 'changed'
    from silver.orders
    where ops.digest(:salt_text, to_varchar(customer_id)) in (
        select digest from ops.erasures where person_column = 'customer_id'
    );

    update silver.orders
    set
        customer_id = null
    where ops.digest(:salt_text, to_varchar(customer_id)) in (
        select digest from ops.erasures where person_column = 'customer_id'
    );

    update silver.rejected_orders as rejects
    set
        customer_id = raw.customer_id,
        sku = raw.sku,
        ordered_at = raw.ordered_at,
        order_date = raw.order_date,
        channel = raw.channel,
        status = raw.status,
        quantity = raw.quantity,
        unit_price = raw.unit_price,
        amount = raw.amount,
        updated_at = raw.updated_at,
        is_deleted = raw.is_deleted,
        currency = raw.currency,
        order_total = raw.order_total
    from bronze.orders as raw
    where rejects.source_file = raw.source_file
        and rejects.arrived_at = raw.arrived_at
        and rejects.source_row = coalesce(raw.source_record + 1, raw.source_row)
        and rejects.line_number is not distinct from raw.line_number
        and raw.source_file in (
            select source_file from ops.erased_files where erased_at >= :started_at
        );
    return 'Erased';
end;
$$;
