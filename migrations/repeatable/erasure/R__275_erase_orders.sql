-- Written by firn new sql. Remove this line to keep the file by hand.

-- What firn erase does to orders, and what keeps an erased person out of its later files.

-- One row per Bronze row that names an erased person: as its person, in a personal column if it has
-- no person, or in any column if its cells have slipped. Each is tried by the rules and as written.
create or replace view ops.order_rows_to_erase as
with salts as (
    select max(salt) as salt from ops.erasures
),

erased as (
    select digest from ops.erasures where person_column = 'customer_id'
),

written as (
    select
        source_file, arrived_at, coalesce(source_record + 1, source_row) as source_row, load_fault,
        order_id, customer_id, sku, ordered_at, order_date, channel, status, quantity, unit_price,
        amount, updated_at, is_deleted, order_ref, currency, order_total, line_number,
        refunded_amount, shop, refund_of, is_summary
    from bronze.orders
),

ragged as (
    select
        source_file, arrived_at, source_row,
        order_id, customer_id, sku, ordered_at, order_date, channel, status, quantity, unit_price,
        amount, updated_at, is_deleted, order_ref, currency, order_total, line_number,
        refunded_amount, shop, refund_of, is_summary
    from written
    where load_fault = 'ragged_row'
),

cells as (
    select source_file, arrived_at, source_row, to_varchar(customer_id) as cell, false as is_key
    from bronze.parsed_orders
    union all select source_file, arrived_at, source_row, customer_id, false from written
    union all select source_file, arrived_at, source_row, order_id, true from ragged
    union all select source_file, arrived_at, source_row, customer_id, false from ragged
    union all select source_file, arrived_at, source_row, sku, false from ragged
    union all select source_file, arrived_at, source_row, ordered_at, false from ragged
    union all select source_file, arrived_at, source_row, order_date, false from ragged
    union all select source_file, arrived_at, source_row, channel, false from ragged
    union all select source_file, arrived_at, source_row, status, false from ragged
    union all select source_file, arrived_at, source_row, quantity, false from ragged
    union all select source_file, arrived_at, source_row, unit_price, false from ragged
    union all select source_file, arrived_at, source_row, amount, false from ragged
    union all select source_file, arrived_at, source_row, updated_at, false from ragged
    union all select source_file, arrived_at, source_row, is_deleted, false from ragged
    union all select source_file, arrived_at, source_row, order_ref, true from ragged
    union all select source_file, arrived_at, source_row, currency, false from ragged
    union all select source_file, arrived_at, source_row, order_total, false from ragged
    union all select source_file, arrived_at, source_row, line_number, true from ragged
    union all select source_file, arrived_at, source_row, refunded_amount, false from ragged
    union all select source_file, arrived_at, source_row, shop, true from ragged
    union all select source_file, arrived_at, source_row, refund_of, false from ragged
    union all select source_file, arrived_at, source_row, is_summary, false from ragged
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

    -- A ragged line that loses its key must not let the rest of its order in without it.
    update bronze.orders as raw
    set source_row = held.source_row, source_record = null, load_fault = held.reject_reason
    from (
        select distinct lines.source_file, lines.arrived_at, lines.source_row, lines.reject_reason
        from ops.order_rows_to_erase as listed
        inner join bronze.parsed_orders as ragged
            on listed.source_file = ragged.source_file
            and listed.arrived_at = ragged.arrived_at
            and listed.source_row = ragged.source_row
        inner join bronze.parsed_orders as lines
            on ragged.source_file = lines.source_file
            and ragged.arrived_at = lines.arrived_at
            and ragged.order_id = lines.order_id
        where listed.is_in_key
            and lines.reject_reason = 'other_line_rejected'
            and listed.arrived_at between :first_arrival and :last_arrival
            and ragged.arrived_at between :first_arrival and :last_arrival
            and lines.arrived_at between :first_arrival and :last_arrival
    ) as held
    where raw.source_file = held.source_file
        and raw.arrived_at = held.arrived_at
        and coalesce(raw.source_record + 1, raw.source_row) = held.source_row;

    update bronze.orders as raw
    set
        order_id = iff(listed.is_in_key, null, raw.order_id),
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
        order_ref = iff(listed.is_in_key, null, raw.order_ref),
        currency = iff(raw.load_fault = 'ragged_row', null, raw.currency),
        order_total = iff(raw.load_fault = 'ragged_row', null, raw.order_total),
        line_number = iff(listed.is_in_key, null, raw.line_number),
        refunded_amount = iff(raw.load_fault = 'ragged_row', null, raw.refunded_amount),
        shop = iff(listed.is_in_key, null, raw.shop),
        refund_of = iff(raw.load_fault = 'ragged_row', null, raw.refund_of),
        is_summary = iff(raw.load_fault = 'ragged_row', null, raw.is_summary)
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
    insert into ops.corrections (corrected_at, table_name, row_key, correction)
    select :started_at, 'silver.orders', to_varchar(order_id), 'changed'
    from silver.orders
    where ops.digest(:salt_text, to_varchar(customer_id)) in (
        select digest from ops.erasures where person_column = 'customer_id'
    ) or to_varchar(customer_id) like '%@%' and ops.digest(:salt_text, lower(to_varchar(customer_id))) in (
        select digest from ops.erasures where person_column = 'customer_id'
    );

    update silver.orders
    set
        customer_id = null
    where ops.digest(:salt_text, to_varchar(customer_id)) in (
        select digest from ops.erasures where person_column = 'customer_id'
    ) or to_varchar(customer_id) like '%@%' and ops.digest(:salt_text, lower(to_varchar(customer_id))) in (
        select digest from ops.erasures where person_column = 'customer_id'
    );

    call ops.blank_orders('0001-01-01'::timestamp_ntz, '9999-12-31'::timestamp_ntz);

    update silver.rejected_orders as rejects
    set
        order_id = raw.order_id,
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
        order_ref = raw.order_ref,
        currency = raw.currency,
        order_total = raw.order_total,
        line_number = raw.line_number,
        refunded_amount = raw.refunded_amount,
        shop = raw.shop,
        refund_of = raw.refund_of,
        is_summary = raw.is_summary
    from bronze.orders as raw
    where rejects.source_file = raw.source_file
        and rejects.arrived_at = raw.arrived_at
        and rejects.source_row = coalesce(raw.source_record + 1, raw.source_row)
        and (rejects.line_number is not distinct from raw.line_number or raw.load_fault = 'ragged_row')
        and raw.source_file in (
            select source_file from ops.erased_files where erased_at >= :started_at
        );
    return 'Erased';
end;
$$;
