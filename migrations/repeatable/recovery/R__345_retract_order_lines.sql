-- Lists in ops.corrections the lines that a retraction moves. The batch holds the other versions
-- of the orders whose newest is in that file.
create or replace procedure ops.list_retracted_order_lines(
    file_path varchar,
    started_at timestamp_ntz
)
returns varchar
language sql
execute as owner
as $$
begin
    insert into ops.corrections (corrected_at, table_name, row_key, correction)
    with newest as (
        select *
        from ops.order_batch
        qualify dense_rank() over (
            partition by order_id
            order by updated_at desc nulls last, arrived_at desc, source_file desc
        ) = 1
    ),

    sides as (
        select
            order_id, line_number, line_sku as sku, line_quantity as quantity,
            line_unit_price as unit_price, line_amount as amount, order_ref, 1 as expected
        from newest
        where line_number is not null and not is_deleted
        union all
        select order_id, line_number, sku, quantity, unit_price, amount, order_ref, 0 as expected
        from silver.order_lines
        where order_id in (
            select order_id from silver.order_versions where source_file = :file_path
        )
    ),

    differences as (
        select * exclude (expected), sum(expected) as new_rows, sum(1 - expected) as old_rows
        from sides
        group by all
        having new_rows <> old_rows
    )

    select
        :started_at, 'silver.order_lines', order_id || ':' || line_number,
        ops.correction_of(sum(new_rows), sum(old_rows))
    from differences
    group by order_id, line_number;
    return 'Listed';
end;
$$;
