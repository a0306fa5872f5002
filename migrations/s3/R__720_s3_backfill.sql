-- Loads the files that were in the bucket before the pipe was listening, and returns what COPY
-- made of each file in the bucket. It doubles no row, however often it is called.
--
-- COPY does not know what the pipe has loaded, so it fills a scratch table, and Bronze takes the
-- files that it lacks. The time limit keeps out those that the pipe may be about to load.
create or replace procedure ops.backfill_from_s3(modified_before timestamp_ntz)
copy grants
returns table ()
language sql
execute as owner
as $$
declare
    copied resultset;
begin
    create or replace temporary table ops.s3_backfill like bronze.orders;

    copied := (
        copy into ops.s3_backfill
        from @bronze.bucket
        file_format = (format_name = 'bronze.csv_by_name')
        match_by_column_name = case_insensitive
        include_metadata = (
            source_file = metadata$filename,
            arrived_at = metadata$file_last_modified,
            source_record = metadata$file_row_number
        )
        on_error = skip_file
    );

    insert into bronze.orders
    select *
    from ops.s3_backfill
    where arrived_at < :modified_before
        and source_file not in (select distinct source_file from bronze.orders);

    return table(copied);
end;
$$;

grant usage on procedure ops.backfill_from_s3(timestamp_ntz) to role ${operator_role};
