-- merge_orders, then record_order_changes. Each body is a procedure in a repeatable migration,
-- so it can change without touching the graph. The deploy resumes the tasks; no migration does.

-- A skipped root skips its children, so the condition names the child's stream too.
-- Testing it needs no warehouse: while nothing arrives, none wakes.
create task if not exists ops.merge_orders
    warehouse = ${warehouse}
    schedule = '${schedule}'
    overlap_policy = no_overlap
    suspend_task_after_num_failures = 3
    timezone = 'UTC'
    comment = 'Merges newly arrived files into Silver'
when
    system$stream_has_data('bronze.orders_stream')
    or system$stream_has_data('bronze.customers_stream')
    or system$stream_has_data('silver.orders_stream')
as
    call ops.merge_orders();

create task if not exists ops.record_order_changes
    warehouse = ${warehouse}
    timezone = 'UTC'
    comment = 'Logs what changed in silver.orders'
    after ops.merge_orders
as
    call ops.record_order_changes();
