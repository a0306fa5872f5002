-- What firn reprocess does for the change log, when it has lost or doubled entries.

create or replace procedure ops.renew_orders_stream()
returns varchar
language sql
execute as owner
as $$
begin
    create or replace stream silver.orders_stream copy grants on table silver.orders;
    return 'Replaced';
end;
$$;

create or replace view ops.check_doubled_order_changes
    comment = 'silver.order_changes has an entry more than once. Run firn reprocess.'
as
select order_id, change_type, old_status, new_status, changed_at, order_ref, cause, count(*) as copies
from silver.order_changes
group by order_id, change_type, old_status, new_status, changed_at, order_ref, cause
having count(*) > 1;

-- Those, as ops.silver_differences lists them.
create or replace view ops.order_change_offences as
select
    'silver.order_changes' as table_name,
    to_varchar(order_id) as row_key,
    1 as expected_rows,
    copies as actual_rows
from ops.check_doubled_order_changes;

create or replace procedure ops.mend_order_changes(started_at timestamp_ntz)
returns varchar
language sql
execute as owner
as $$
declare
    is_drained boolean;
begin
    insert into ops.corrections (corrected_at, table_name, row_key, correction)
    select distinct :started_at, table_name, row_key, 'changed'
    from ops.order_change_offences;

    if (sqlrowcount > 0) then
        insert overwrite into silver.order_changes
        select distinct * from silver.order_changes;
    end if;

    -- A gap can be told from a backlog only while the stream is empty. The log then has nothing to
    -- wait for, whatever revision it last saw.
    select count(*) = 0 into :is_drained from silver.orders_stream;
    if (is_drained) then
        update ops.builds
        set revision = (select max(revision) from ops.silver_state), built_at = sysdate()
        where table_name = 'silver.order_changes';

        insert into silver.order_changes (
            order_id, change_type, old_status, new_status, changed_at, order_ref, cause
        )
        select
            missed.order_id,
            missed.change_type,
            missed.old_status,
            missed.new_status,
            :started_at,
            missed.order_ref,
            iff(delivered.is_deleted = (missed.change_type = 'DELETE'), 'source', 'correction')
        from ops.check_order_changes as missed
        left join ops.delivered_orders as delivered on missed.order_id = delivered.order_id;
    end if;
    return 'Mended';
end;
$$;
