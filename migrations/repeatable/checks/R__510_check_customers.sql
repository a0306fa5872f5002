-- Written by firn new sql. Remove this line to keep the file by hand.

-- Silver's customers against a rebuild from Bronze. firn verify runs every view named ops.check_*,
-- in which a row is an offence.

-- One row per customer: its newest valid version.
create or replace view ops.rebuilt_customers as
select
    customer_id, customer_name, region, updated_at, arrived_at, source_file, source_row
from ops.standing_customers
where reject_reason is null
qualify row_number() over (
    partition by customer_id
    order by updated_at desc nulls last, arrived_at desc, source_file desc, source_row desc
) = 1;

-- Counting each distinct row on both sides finds what EXCEPT misses: a doubled row, and a
-- difference in either direction.
create or replace view ops.check_customers
    comment = 'silver.customers differs from a rebuild from Bronze. Run firn reprocess.'
as
with sides as (
    select
        customer_id, customer_name, region, updated_at, arrived_at, source_file, source_row,
        1 as expected
    from ops.rebuilt_customers
    union all
    select
        customer_id, customer_name, region, updated_at, arrived_at, source_file, source_row,
        0 as expected
    from silver.customers
)

select * exclude (expected), sum(expected) as expected_rows, sum(1 - expected) as actual_rows
from sides
group by all
having expected_rows <> actual_rows;

create or replace view ops.check_rejected_customers
    comment = 'silver.rejected_customers differs from a rebuild from Bronze. Run firn reprocess.'
as
with sides as (
    select source_file, source_row, reject_reason as reason, arrived_at, 1 as expected
    from ops.standing_customers
    where reject_reason is not null
    union all
    select source_file, source_row, reason, arrived_at, 0 as expected
    from silver.rejected_customers
)

select * exclude (expected), sum(expected) as expected_rows, sum(1 - expected) as actual_rows
from sides
group by all
having expected_rows <> actual_rows;

-- One row per offence above that a rebuild would mend, as ops.silver_differences lists them.
create or replace view ops.customer_offences as
select
    'silver.customers' as table_name,
    to_varchar(customer_id) as row_key,
    expected_rows,
    actual_rows
from ops.check_customers
union all
select 'silver.rejected_customers', source_file || ':' || source_row, expected_rows, actual_rows
from ops.check_rejected_customers;
