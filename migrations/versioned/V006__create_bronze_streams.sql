-- The rows that ops.merge_orders has not seen yet. Replacing a stream forgets them.
create stream if not exists bronze.orders_stream on table bronze.orders append_only = true;

create stream if not exists bronze.customers_stream on table bronze.customers append_only = true;
