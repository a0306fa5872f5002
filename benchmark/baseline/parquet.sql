-- Keeps a Parquet file's rows as text. Their values have types already, so they come from the file.
create table bronze.orders as
select columns(*)::varchar
from read_parquet(getvariable('orders_file'));

-- Only the raw table has to keep the file's order.
set preserve_insertion_order = false;

create view typed as
select
    * replace (
        upper(channel) as channel,
        upper(status) as status,
        coalesce(is_deleted, false) as is_deleted
    ),
    file_row_number as raw_row,
    file_row_number + 1 as source_row
from read_parquet(getvariable('orders_file'), file_row_number = true);
