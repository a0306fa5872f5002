-- Silver's customers against a rebuild from Bronze.
create or replace view ops.check_customers
    comment = 'silver.customers differs from a rebuild from Bronze. Run firn reprocess.'
as
with rebuilt as (
    select customer_id, customer_name, region, updated_at, arrived_at, source_file, source_row
    from ops.standing_customers
    where reject_reason is null
    qualify row_number() over (
        partition by customer_id
        order by updated_at desc nulls last, arrived_at desc, source_file desc, source_row desc
    ) = 1
),

sides as (
    select
        customer_id, customer_name, region, updated_at,
        arrived_at, source_file, source_row, 1 as expected
    from rebuilt
    union all
    select
        customer_id, customer_name, region, updated_at,
        arrived_at, source_file, source_row, 0 as expected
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
