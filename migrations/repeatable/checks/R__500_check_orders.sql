-- Written by firn new sql. Remove this line to keep the file by hand.

-- Silver's orders against a rebuild from Bronze. firn verify runs every view named ops.check_*,
-- in which a row is an offence.

-- Counting each distinct row on both sides finds what EXCEPT misses: a doubled row, and a
-- difference in either direction.
create or replace view ops.check_orders
    comment = 'silver.orders differs from a rebuild from Bronze. Run firn reprocess.'
as
with sides as (
    select
        order_id, customer_id, sku, ordered_at, channel, status, quantity, unit_price, amount,
        updated_at, order_ref, currency, order_total, refunded_amount, shop, status_class,
        order_date, 1 as expected
    from ops.rebuilt_orders
    where not is_deleted
    union all
    select
        order_id, customer_id, sku, ordered_at, channel, status, quantity, unit_price, amount,
        updated_at, order_ref, currency, order_total, refunded_amount, shop, status_class,
        order_date, 0 as expected
    from silver.orders
)

select * exclude (expected), sum(expected) as expected_rows, sum(1 - expected) as actual_rows
from sides
group by all
having expected_rows <> actual_rows;

create or replace view ops.check_order_versions
    comment = 'silver.order_versions differs from a rebuild from Bronze. Run firn reprocess.'
as
with sides as (
    select
        order_id, is_deleted, updated_at, order_ref, arrived_at, source_file, source_row,
        1 as expected
    from ops.rebuilt_orders
    union all
    select
        order_id, is_deleted, updated_at, order_ref, arrived_at, source_file, source_row,
        0 as expected
    from silver.order_versions
)

select * exclude (expected), sum(expected) as expected_rows, sum(1 - expected) as actual_rows
from sides
group by all
having expected_rows <> actual_rows;

create or replace view ops.check_rejected_orders
    comment = 'silver.rejected_orders differs from a rebuild from Bronze. Run firn reprocess.'
as
with sides as (
    select source_file, source_row, reject_reason as reason, arrived_at, 1 as expected
    from ops.standing_orders
    where reject_reason is not null
    union all
    select source_file, source_row, reason, arrived_at, 0 as expected
    from silver.rejected_orders
)

select * exclude (expected), sum(expected) as expected_rows, sum(1 - expected) as actual_rows
from sides
group by all
having expected_rows <> actual_rows;

-- One row per offence above that a rebuild would mend, as ops.silver_differences lists them.
create or replace view ops.order_offences as
select
    'silver.orders' as table_name,
    to_varchar(order_id) as row_key,
    expected_rows,
    actual_rows
from ops.check_orders
union all
select 'silver.order_versions', to_varchar(order_id), 1, count(*)
from silver.order_versions
group by order_id
having count(*) > 1
union all
select 'silver.order_lines', order_id || ':' || line_number, expected_rows, actual_rows
from ops.check_order_lines
union all
select 'silver.rejected_orders', source_file || ':' || source_row, expected_rows, actual_rows
from ops.check_rejected_orders;
