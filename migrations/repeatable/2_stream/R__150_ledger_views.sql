-- What the ledgers say about the present.

-- One row per load that has not been retracted. firn load skips a file that it finds here.
create or replace view ops.standing_loads as
select
    loads.feed,
    loads.source_file,
    loads.original_name,
    loads.fingerprint,
    loads.row_count,
    loads.loaded_at,
    loads.loaded_by
from ops.loads as loads
left join ops.retractions as retractions
    on loads.feed = retractions.feed and loads.source_file = retractions.source_file
where retractions.source_file is null;

-- One row per file that Silver should reflect: merged, and not retracted.
create or replace view ops.standing_files as
select
    merged.feed,
    merged.source_file,
    merged.arrived_at
from ops.merged_files as merged
left join ops.retractions as retractions
    on merged.feed = retractions.feed
    and merged.source_file = retractions.source_file
    and merged.arrived_at = retractions.arrived_at
where retractions.source_file is null;

-- What ops.corrections calls the change to one key, from the rows that it gains and loses.
create or replace function ops.correction_of(new_rows number, old_rows number)
returns varchar
as $$
    case when old_rows = 0 then 'added' when new_rows = 0 then 'removed' else 'changed' end
$$;
