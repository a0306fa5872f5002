-- The task that merges every feed. R__320_merge_feeds.sql holds its body, and says which streams
-- wake it. The deploy resumes it; no migration does.
create task if not exists ops.merge_feeds
    warehouse = ${warehouse}
    schedule = '${schedule}'
    overlap_policy = no_overlap
    suspend_task_after_num_failures = 3
    timezone = 'UTC'
    comment = 'Merges newly arrived files into Silver'
when 1 = 0
as
    call ops.merge_feeds();
