-- Loads each new file in the bucket into Bronze, skipping one that it cannot read.
-- Never replace the pipe: it would forget which files it has loaded. Columns are matched by
-- name, so one added to bronze.orders needs no change here.
create pipe if not exists bronze.orders_pipe
    auto_ingest = true
as
copy into bronze.orders
from @bronze.bucket
file_format = (format_name = 'bronze.csv_by_name')
match_by_column_name = case_insensitive
include_metadata = (
    source_file = metadata$filename,
    arrived_at = metadata$file_last_modified,
    source_record = metadata$file_row_number
)
on_error = skip_file;

-- Without this, firn status would not see the files that the pipe skipped.
grant monitor, operate on pipe bronze.orders_pipe to role ${operator_role};
