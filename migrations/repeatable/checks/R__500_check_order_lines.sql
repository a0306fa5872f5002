-- Silver's lines against a rebuild from Bronze.
create or replace view ops.check_order_lines
    comment = 'silver.order_lines differs from a rebuild from Bronze. Run firn reprocess.'
as
with sides as (
    select
        order_id, line_number, line_sku as sku, line_quantity as quantity,
        line_unit_price as unit_price, line_amount as amount, order_ref, 1 as expected
    from ops.rebuilt_order_rows
    where line_number is not null and not is_deleted
    union all
    select order_id, line_number, sku, quantity, unit_price, amount, order_ref, 0 as expected
    from silver.order_lines
)

select * exclude (expected), sum(expected) as expected_rows, sum(1 - expected) as actual_rows
from sides
group by all
having expected_rows <> actual_rows;
