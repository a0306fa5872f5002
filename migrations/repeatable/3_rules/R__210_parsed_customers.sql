-- The data rules for customers. This file is yours to edit; afterwards, run firn reprocess.

-- One row per row of bronze.customers, typed.
create or replace view bronze.parsed_customers as
with cleaned as (
    select
        ops.clean_text(customer_id) as customer_id,
        ops.clean_text(customer_name) as customer_name,
        ops.clean_text(region) as region,
        ops.clean_text(updated_at) as updated_at_text,
        arrived_at,
        source_file,
        -- A pipe fills any column that a file names, except source_record.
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

-- The rest of this file takes whatever columns that view has, and is redefined along with it.

-- One row per Bronze row that Silver should reflect.
create or replace view ops.standing_customers as
select parsed.*
from bronze.parsed_customers as parsed
inner join ops.standing_files as files
    on parsed.source_file = files.source_file and parsed.arrived_at = files.arrived_at
where files.feed = 'customers';

-- One row per customer: its newest valid version.
create or replace view ops.rebuilt_customers as
select *
from ops.standing_customers
where reject_reason is null
qualify row_number() over (
    partition by customer_id
    order by updated_at desc nulls last, arrived_at desc, source_file desc, source_row desc
) = 1;

-- Holds one batch for the length of a transaction, so that each value is parsed once.
create or replace transient table ops.customer_batch data_retention_time_in_days = 1 as
select *
from bronze.parsed_customers
where false;
