-- One row per standing file of which Bronze has fewer rows than a ledger recorded, unless someone
-- has accepted that. A correction would take those rows out of Silver too, so it refuses.
create or replace view ops.bronze_losses as
with present as (
    select feed, source_file, sum(row_count) as row_count
    from ops.arrived_files
    group by feed, source_file
),

recorded as (
    select feed, source_file, row_count from ops.loads
    union all
    -- A merged file whose rows were not counted had at least one.
    select feed, source_file, coalesce(row_count, 1) from ops.merged_files
),

-- A file that has been loaded again, whole, has made good its earlier copy.
settled as (
    select feed, source_file from ops.retractions
    union
    select loads.feed, loads.source_file
    from ops.loads as loads
    inner join ops.standing_loads as copies
        on loads.feed = copies.feed and loads.fingerprint = copies.fingerprint
    inner join present on copies.feed = present.feed and copies.source_file = present.source_file
    where present.row_count >= copies.row_count
)

select
    recorded.feed,
    recorded.source_file,
    max(recorded.row_count) as recorded_rows,
    coalesce(max(present.row_count), 0) as rows_left
from recorded
left join present on recorded.feed = present.feed and recorded.source_file = present.source_file
left join settled on recorded.feed = settled.feed and recorded.source_file = settled.source_file
left join ops.accepted_losses as accepted
    on recorded.feed = accepted.feed and recorded.source_file = accepted.source_file
where settled.source_file is null
group by recorded.feed, recorded.source_file
having coalesce(max(present.row_count), 0)
    < least(max(recorded.row_count), coalesce(min(accepted.rows_left), max(recorded.row_count)));
