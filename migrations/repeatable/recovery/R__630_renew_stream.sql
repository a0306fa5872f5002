-- Written by firn new sql. Remove this line to keep the file by hand.

-- Replaces a stale stream, which is the only cure for one, and returns whether the stream is one of
-- ours. What it held is lost to the task: firn reprocess calls this first, then recovers the rows.
create or replace procedure ops.renew_stream(stream_name varchar)
copy grants
returns boolean
language sql
execute as owner
as $$
begin
    case (lower(stream_name))
        when 'silver.orders_stream' then call ops.renew_orders_stream();
        when 'bronze.orders_stream' then
            create or replace stream bronze.orders_stream copy grants
                on table bronze.orders append_only = true;
        when 'bronze.customers_stream' then
            create or replace stream bronze.customers_stream copy grants
                on table bronze.customers append_only = true;
        else return false;
    end case;
    return true;
end;
$$;
