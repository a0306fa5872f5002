-- Written by firn new sql. Remove this line to keep the file by hand.

-- One row per record in Silver, and per valid row of Bronze. firn load sets a new file beside what
-- is merged or waiting, to refuse one that would spoil it.
create or replace view ops.known_customers as
select
    true as is_merged,
    versions.source_file,
    versions.arrived_at,
    versions.source_row,
    false as is_removal,
    versions.customer_id,
    versions.customer_name,
    versions.region,
    versions.updated_at
from silver.customers as versions
union all
select
    false,
    source_file,
    arrived_at,
    source_row,
    false,
    customer_id,
    customer_name,
    region,
    updated_at
from bronze.parsed_customers
where reject_reason is null;
