-- What an environment can tune. Flyway reruns a repeatable when a placeholder in it changes, which
-- it does not do for a versioned file, so an edit under env/ takes effect at the next deploy.
-- Each dynamic table carries its own target lag in the same way.
alter warehouse ${warehouse} set
    warehouse_size = ${warehouse_size}
    generation = '${warehouse_generation}'
    statement_timeout_in_seconds = ${statement_timeout_seconds};

alter task ops.merge_orders set schedule = '${schedule}';

alter task ops.build_marts set schedule = '${marts_schedule}';

-- Automatic clustering is billed outside the warehouse's cap, and pays only on a very large table.
alter table silver.orders ${recluster} recluster;

-- Tables inherit these. An unread stream goes stale after the longer of the two.
alter schema bronze set
    data_retention_time_in_days = ${retention_days}
    max_data_extension_time_in_days = ${stream_extension_days};

alter schema silver set
    data_retention_time_in_days = ${retention_days}
    max_data_extension_time_in_days = ${stream_extension_days};

alter schema gold set data_retention_time_in_days = ${retention_days};

-- Where roots are kept suspended, the deploy afterwards gives each stream's table the longest
-- extension. This undoes that once they no longer are. Here they are ${roots}.
alter table bronze.orders unset max_data_extension_time_in_days;
alter table bronze.customers unset max_data_extension_time_in_days;
alter table silver.orders unset max_data_extension_time_in_days;
