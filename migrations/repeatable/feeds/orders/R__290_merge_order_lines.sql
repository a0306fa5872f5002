-- One row per line in the batch whose version is its order's newest.
create or replace view ops.winning_lines as
select
    batch.order_id,
    batch.line_number,
    batch.line_sku as sku,
    batch.line_quantity as quantity,
    batch.line_unit_price as unit_price,
    batch.line_amount as amount,
    batch.order_ref
from ops.order_batch as batch
inner join silver.order_versions as versions
    on batch.order_id = versions.order_id
    and batch.source_file = versions.source_file
    and batch.arrived_at = versions.arrived_at
    and batch.updated_at is not distinct from versions.updated_at
where batch.line_number is not null and batch.reject_reason is null and not batch.is_deleted;

-- Gives each order that the batch has decided the lines of its newest version, or none. Lines that
-- are already right are left alone. silver.order_versions is up to date when this is called.
create or replace procedure ops.merge_order_lines(is_rebuild boolean)
returns varchar
language sql
execute as owner
as $$
begin
    delete from silver.order_lines
    where order_id in (
        with sides as (
            select order_id, line_number, sku, quantity, unit_price, amount, order_ref, 1 as wanted
            from ops.winning_lines
            union all
            select order_id, line_number, sku, quantity, unit_price, amount, order_ref, -1 as wanted
            from silver.order_lines
            where :is_rebuild or order_id in (
                select versions.order_id
                from silver.order_versions as versions
                inner join ops.batch_files as files
                    on versions.source_file = files.source_file
                    and versions.arrived_at = files.arrived_at
            )
        )

        select order_id
        from sides
        group by order_id, line_number, sku, quantity, unit_price, amount, order_ref
        having sum(wanted) <> 0
    );

    insert into silver.order_lines (
        order_id, line_number, sku, quantity, unit_price, amount, order_ref
    )
    select order_id, line_number, sku, quantity, unit_price, amount, order_ref
    from ops.winning_lines as winning
    where not exists (
        select 1
        from silver.order_lines as kept
        where kept.order_id = winning.order_id
    );
    return 'Merged';
end;
$$;
