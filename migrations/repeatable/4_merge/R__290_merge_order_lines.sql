-- What a batch does to silver.order_lines, once silver.order_versions is up to date.

-- One row per order in the batch whose lines are not those of its newest version, to remove them,
-- and one per line that it should have. Lines that are already right are left alone.
create or replace view ops.order_line_changes as
with winning as (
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
    where batch.line_number is not null and batch.reject_reason is null and not batch.is_deleted
),

held as (
    select
        kept.order_id, kept.line_number, kept.sku, kept.quantity, kept.unit_price, kept.amount,
        kept.order_ref
    from silver.order_lines as kept
    inner join silver.order_versions as versions on kept.order_id = versions.order_id
    where exists (
        select 1
        from ops.order_batch as batch
        where batch.order_id = versions.order_id
            and batch.source_file = versions.source_file
            and batch.arrived_at = versions.arrived_at
    )
),

sides as (
    select *, 1 as wanted from winning where order_id in (select order_id from held)
    union all
    select *, -1 as wanted from held
),

outdated as (
    select distinct order_id
    from sides
    group by order_id, line_number, sku, quantity, unit_price, amount, order_ref
    having sum(wanted) <> 0
)

select *, false as is_removal
from winning
where order_id in (select order_id from outdated) or order_id not in (select order_id from held)
union all
select order_id, null, null, null, null, null, null, true
from outdated;
