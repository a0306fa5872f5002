-- The rebuild of Silver, and the account of what it or a retraction has moved.

-- One row per correction and table that it touched.
create or replace view ops.correction_counts as
select
    corrected_at,
    table_name,
    sum(iff(correction = 'added', 1, 0)) as added,
    sum(iff(correction = 'changed', 1, 0)) as changed,
    sum(iff(correction = 'removed', 1, 0)) as removed
from ops.corrections
group by corrected_at, table_name;

-- Lists the differences in ops.corrections and then, unless this is a dry run, writes them.
-- The caller has opened a transaction and locked ops.silver_state.
create or replace procedure ops.rebuild_silver(started_at timestamp_ntz, is_dry_run boolean)
returns varchar
language sql
execute as owner
as $$
declare
    difference_count integer;
    loss_count integer;
    rows_lost exception (
        -20004, 'Silver would lose what Bronze has lost. See ops.bronze_losses, or run firn verify.'
    );
begin
    select count(*) into :loss_count from ops.bronze_losses;
    if (loss_count > 0 and not is_dry_run) then
        raise rows_lost;
    end if;

    call ops.judge_snapshots();

    insert into ops.corrections (corrected_at, table_name, row_key, correction)
    select :started_at, table_name, row_key, correction
    from ops.silver_differences;
    difference_count := sqlrowcount;

    if (is_dry_run) then
        return 'Listed';
    end if;

    call ops.rebuild_feeds();

    if (difference_count > 0) then
        update ops.silver_state set revision = revision + 1;
    end if;
    return 'Rebuilt';
end;
$$;
