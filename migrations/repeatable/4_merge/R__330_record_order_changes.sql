-- One row per derived table that has caught up with Silver, and so can be compared with it.
create or replace view ops.current_builds as
select builds.table_name
from ops.builds as builds
inner join ops.silver_state as silver_state on builds.revision = silver_state.revision;

-- One row per order: whether the file that decided it deleted it. That is null if a correction has
-- touched the order since. A file that firn reprocess takes in has the correction's own time, and
-- still counts.
create or replace view ops.delivered_orders as
with corrected as (
    select try_to_number(row_key) as order_id, max(corrected_at) as corrected_at
    from ops.corrections
    where table_name = 'silver.orders'
    group by row_key
),

merged as (
    select source_file, arrived_at, max(merged_at) as merged_at
    from ops.merged_files
    where feed = 'orders'
    group by source_file, arrived_at
)

select
    versions.order_id,
    iff(
        coalesce(corrected.corrected_at, merged.merged_at) <= merged.merged_at,
        versions.is_deleted,
        null
    ) as is_deleted
from silver.order_versions as versions
left join merged
    on versions.source_file = merged.source_file and versions.arrived_at = merged.arrived_at
left join corrected on versions.order_id = corrected.order_id;

-- The body of the task ops.record_order_changes: one row for each order that has changed.
create or replace procedure ops.record_order_changes()
returns varchar
language sql
execute as owner
as $$
declare
    silver_revision integer;
    change_count integer;
begin
    -- Read before the stream is and recorded after, so that the log never claims a revision that it
    -- has not seen. The one INSERT moves the stream, so no transaction is needed around them.
    select revision into :silver_revision from ops.silver_state;

    -- A stream shows an update as a DELETE and an INSERT. Pairing them by order_id, and not by
    -- metadata$isupdate, also covers an order that was deleted and came back between two runs.
    insert into silver.order_changes (
        order_id, change_type, old_status, new_status, changed_at, order_ref, cause
    )
    with old_rows as (
        select distinct order_id, order_ref, status
        from silver.orders_stream
        where metadata$action = 'DELETE'
    ),

    new_rows as (
        select order_id, order_ref, status
        from silver.orders_stream
        where metadata$action = 'INSERT'
    ),

    -- A setting or the list of statuses can change these two columns of an order that is as it was.
    unchanged as (
        select * exclude (status_class, order_date, metadata$action), count(*) as halves
        from silver.orders_stream
        where metadata$isupdate
        group by all
        having halves = 2
    )

    select
        coalesce(new_rows.order_id, old_rows.order_id),
        case
            when old_rows.order_id is null then 'INSERT'
            when new_rows.order_id is null then 'DELETE'
            else 'UPDATE'
        end,
        old_rows.status,
        new_rows.status,
        sysdate(),
        coalesce(new_rows.order_ref, old_rows.order_ref),
        iff(delivered.is_deleted = (new_rows.order_id is null), 'source', 'correction')
    from new_rows
    full outer join old_rows on new_rows.order_id = old_rows.order_id
    left join ops.delivered_orders as delivered
        on coalesce(new_rows.order_id, old_rows.order_id) = delivered.order_id
    where not exists (select 1 from unchanged where unchanged.order_id = old_rows.order_id);
    change_count := sqlrowcount;

    update ops.builds
    set revision = :silver_revision, built_at = sysdate()
    where table_name = 'silver.order_changes';

    return 'Changes logged: ' || change_count;
end;
$$;
