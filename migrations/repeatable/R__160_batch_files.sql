-- One row per file that the open transaction is merging. It is empty otherwise.
create or replace transient table ops.batch_files (
    feed varchar not null,
    source_file varchar not null,
    arrived_at timestamp_ntz not null
)
data_retention_time_in_days = 0;

-- The same files, numbered in order of arrival. A large batch sorts and joins by this number, which
-- takes a fraction of the memory that a name would.
create or replace view ops.numbered_files as
select
    feed,
    source_file,
    arrived_at,
    row_number() over (order by arrived_at, source_file, feed)::number(9, 0) as file_number
from ops.batch_files;
