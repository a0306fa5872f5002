-- What an environment can tune in the orders pipeline, beside R__100_settings.sql.
alter task ops.build_marts set schedule = '${marts_schedule}';

-- Automatic clustering is billed outside the warehouse's cap, and pays only on a very large table.
alter table silver.orders ${recluster} recluster;

-- Undoes the longer extension that a deploy sets while roots are suspended. Here they are ${roots}.
alter table silver.orders unset max_data_extension_time_in_days;
