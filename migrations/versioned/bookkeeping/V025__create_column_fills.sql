-- What firn reprocess needs to fill a column from the files that were loaded before it was added.
alter table ops.loads add column if not exists
    column_count number(10, 0) comment 'How many of the columns of its feed it has been read for',
    conventions varchar comment 'Its date order, decimal mark and time zone, as in a profile';

-- One row per value that the open reprocess has found, and one with no column per file that it read.
create transient table if not exists ops.column_fills (
    feed varchar not null,
    source_file varchar not null,
    source_row number(18, 0),
    column_name varchar,
    cell varchar
)
comment = 'One row per value that the open reprocess has found for a column that was added later';
