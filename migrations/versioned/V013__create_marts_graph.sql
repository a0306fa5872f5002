-- build_marts, then export_marts. This is a graph of its own because the failures of any member
-- suspend its root, and a failing export must not stop ingestion.
create task if not exists ops.build_marts
    warehouse = ${warehouse}
    schedule = '${marts_schedule}'
    overlap_policy = no_overlap
    suspend_task_after_num_failures = 3
    timezone = 'UTC'
    comment = 'Rebuilds gold.sku_sales'
as
    call ops.build_marts();

create task if not exists ops.export_marts
    warehouse = ${warehouse}
    timezone = 'UTC'
    comment = 'Unloads gold.sku_sales to @gold.exports'
    after ops.build_marts
as
    call ops.export_marts();
