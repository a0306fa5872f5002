-- Creates the custom incremental tables anew from their own definitions, with their histories. It
-- is for one that has lost its place in silver.orders, or whose sums have drifted. Only their owner
-- can call it.
-- firn:allow unchecked It runs only the definitions that the tables already have.
create or replace procedure ops.restart_gold()
returns varchar
language sql
execute as caller
as $$
declare
    definition varchar;
    definitions resultset default (
        select get_ddl('dynamic_table', 'gold.orders_enriched', true) as ddl
        union all
        select get_ddl('dynamic_table', 'gold.customer_totals', true)
        union all
        select get_ddl('dynamic_table', 'gold.deleted_orders', true)
    );
begin
    call ops.record_order_changes();
    call ops.clear_kept_gold();

    insert into ops.kept_customer_names (order_id, customer_id, updated_at, customer_name, region)
    select order_id, customer_id, updated_at, customer_name, region from gold.orders_enriched;

    insert into ops.kept_deleted_orders select * from gold.deleted_orders;

    -- The deletions that the change log has and the deletion log lacks, with values from Bronze.
    insert into ops.kept_deleted_orders (
        order_id, customer_id, sku, ordered_at, channel, status, quantity, unit_price, amount,
        updated_at, order_ref, currency, cause
    )
    with deletions as (
        select order_id, count(*) as entry_count, max_by(cause, changed_at) as cause
        from silver.order_changes
        where change_type = 'DELETE'
        group by order_id
    ),

    logged as (
        select order_id, count(*) as entry_count from ops.kept_deleted_orders group by order_id
    )

    select
        parsed.order_id, parsed.customer_id, parsed.sku, parsed.ordered_at, parsed.channel,
        parsed.status, parsed.quantity, parsed.unit_price, parsed.amount, parsed.updated_at,
        parsed.order_ref, parsed.currency, deletions.cause
    from deletions
    left join logged on deletions.order_id = logged.order_id
    inner join bronze.parsed_orders as parsed on deletions.order_id = parsed.order_id
    where deletions.entry_count > coalesce(logged.entry_count, 0)
        and not exists (select 1 from silver.orders as live where live.order_id = deletions.order_id)
        and parsed.reject_reason is null
        and not parsed.is_deleted
    qualify row_number() over (
        partition by parsed.order_id
        order by
            parsed.updated_at desc nulls last, parsed.arrived_at desc, parsed.source_file desc,
            parsed.source_row desc
    ) = 1;

    for each_table in definitions do
        definition := regexp_replace(
            each_table.ddl, 'refresh\\s+using', 'copy grants refresh using', 1, 1, 'i'
        );
        execute immediate definition;
    end for;
    call ops.clear_kept_gold();
    return 'The custom incremental tables have caught up.';
exception
    when other then
        call ops.clear_kept_gold();
        raise;
end;
$$;
