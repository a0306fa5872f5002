-- Written by firn new sql. Remove this line to keep the file by hand.

-- One row per Silver row that a rebuild would add, change or remove.
create or replace view ops.silver_differences as
with offences as (
    select table_name, row_key, 0 as expected_rows, 0 as actual_rows
    from ops.corrections
    where false
    union all select * from ops.order_offences
    union all select * from ops.order_change_offences
    union all select * from ops.customer_offences
)

select
    table_name,
    row_key,
    ops.correction_of(sum(expected_rows), sum(actual_rows)) as correction
from offences
group by table_name, row_key;

-- Fills the gaps that a lost stream has left in the logs of changes. ops.reprocess calls it first.
create or replace procedure ops.mend_logs(started_at timestamp_ntz)
returns varchar
language sql
execute as owner
as $$
begin
    call ops.mend_order_changes(:started_at);
    return 'Mended';
end;
$$;
