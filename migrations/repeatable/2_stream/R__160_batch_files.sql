-- These keep a day of Time Travel, since a clone can fail if a table with none is written meanwhile.
-- https://docs.snowflake.com/en/user-guide/object-clone

-- One row per file that the open transaction is merging. It is empty otherwise.
create or replace transient table ops.batch_files (
    feed varchar not null,
    source_file varchar not null,
    arrived_at timestamp_ntz not null,
    row_count number(18, 0) comment 'Null if the file has been merged before'
)
comment = 'One row per file that the open transaction is merging'
data_retention_time_in_days = 1;

-- One row per Bronze row that the open retraction has to read again. It is empty otherwise.
create or replace transient table ops.found_rows (
    arrived_at timestamp_ntz not null,
    source_row number(18, 0)
)
comment = 'One row per Bronze row that the open retraction has to read again'
data_retention_time_in_days = 1;
