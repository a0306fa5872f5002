-- firn load refuses a file that would give a wrong figure. A pipe refuses nothing, so these checks
-- find what it has let in.

create or replace view ops.check_statuses
    comment = 'Gold leaves out these statuses. Class them in R__175_status_classes.sql, deploy and reprocess.'
as
select status, count(*) as orders, sum(amount) as amount
from silver.orders
where status_class is null and status is not null
group by status;

create or replace view ops.check_shops
    comment = 'These orders count twice, with a shop and without. Retract the files of one kind.'
as
select coalesce(order_ref, to_varchar(order_id)) as order_number, ordered_at, amount, max(shop) as shop
from silver.orders
where exists (select 1 from silver.orders where shop is not null)
group by order_number, ordered_at, amount
having count(orders.shop) between 1 and count(*) - 1;

-- One row per order whose newest row a pipe brought, and firn load would have asked about.
create or replace view ops.check_piped_orders
    comment = 'firn load would have refused these files. Retract each, and load it by hand.'
as
with piped_files as (
    select
        source_file,
        count(customer_id) = 0 as lacks_customer,
        count(sku) = 0 as lacks_sku,
        count(channel) = 0 as lacks_channel,
        count(status) = 0 as lacks_status,
        count(quantity) = 0 as lacks_quantity,
        count(refunded_amount) = 0 as lacks_refunds
    from bronze.orders
    where source_record is not null and source_file not in (select source_file from ops.loads)
    group by source_file
),

sales as (
    select
        orders.*,
        hash(customer_id, sku, ordered_at, channel, status, quantity, amount) as content,
        iff(updated_at is null and not is_deleted, ordered_at, null) as unversioned_time
    from ops.standing_orders as orders
    where reject_reason is null
        and is_first_row
        and not is_partial
        and exists (select 1 from piped_files)
),

newest as (
    select
        sales.order_id,
        sales.order_ref,
        sales.source_file,
        case
            when files.source_file is null or is_deleted then null
            when updated_at is null
                and status_class is distinct from 'REFUNDED'
                and min(iff(unversioned_time is null, null, content)) over (
                    partition by order_id, sales.source_file
                ) <> max(iff(unversioned_time is null, null, content)) over (
                    partition by order_id, sales.source_file
                )
                then 'rows share this id and differ, with no updated_at or line_number'
            when order_ref is not null
                and shop is null
                and status_class is distinct from 'REFUNDED'
                and min(unversioned_time) over (partition by order_id)
                <> max(unversioned_time) over (partition by order_id)
                then 'the id has another order time elsewhere, as if of another shop'
            when files.lacks_status and count(status) over (partition by order_id) > 0
                then 'it has emptied status'
            when files.lacks_refunds and max(refunded_amount) over (partition by order_id) > 0
                then 'it has emptied refunded_amount'
            when files.lacks_customer and count(customer_id) over (partition by order_id) > 0
                and sales.source_file not in (select source_file from ops.erased_files)
                then 'it has emptied customer_id'
            when files.lacks_channel and count(channel) over (partition by order_id) > 0
                then 'it has emptied channel'
            when not is_line and sku is null and boolor_agg(is_line) over (partition by order_id)
                then null
            when files.lacks_sku and count(coalesce(sku, line_sku)) over (partition by order_id) > 0
                then 'it has emptied sku'
            when files.lacks_quantity and count(quantity) over (partition by order_id) > 0
                then 'it has emptied quantity'
        end as doubt
    from sales
    left join piped_files as files on sales.source_file = files.source_file
    qualify row_number() over (
        partition by order_id
        order by updated_at desc nulls last, arrived_at desc, sales.source_file desc, source_row desc
    ) = 1
)

select source_file, order_id, order_ref, doubt
from newest
where doubt is not null;
