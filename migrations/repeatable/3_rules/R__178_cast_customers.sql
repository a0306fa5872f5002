-- Written by firn new sql. Remove this line to keep the file by hand.

-- One row per row of bronze.customers, with each column read as its declared kind.
create or replace view bronze.cast_customers as
with cleaned as (
    select
        ops.clean_text(customer_id) as customer_id,
        ops.clean_text(customer_name) as customer_name,
        ops.clean_text(region) as region,
        ops.clean_text(updated_at) as updated_at_text,
        arrived_at,
        source_file,
        -- A pipe fills any column that a file names, except source_record. So where that is set,
        -- it alone says where the row stands, and the file has no say.
        coalesce(source_record + 1, source_row) as source_row,
        iff(source_record is null, load_fault, null) as load_fault
    from bronze.customers
),

typed as (
    select
        ops.parse_timestamp(updated_at_text) as updated_at,
        cleaned.*
    from cleaned
)

select
    customer_id,
    customer_name,
    region,
    updated_at,
    arrived_at,
    source_file,
    source_row,
    -- The first fault.
    case
        when load_fault is not null then load_fault
        when customer_id is null then 'missing_customer_id'
        when updated_at_text is not null and updated_at is null then 'invalid_updated_at'
    end as reject_reason
from typed;
