-- The data rules for customers. This file is yours to edit; afterwards, run firn reprocess.
-- Flyway runs it again when the feed's columns change, since that changes ${customers_checksum}.

-- One row per row of bronze.customers, typed. To change a value or to reject more rows, exclude
-- that column or reject_reason from the star, and select it anew.
create or replace view bronze.parsed_customers as
select *
from bronze.cast_customers;

-- The rest of this file takes whatever columns that view has, and is redefined along with it.

-- One row per Bronze row that Silver should reflect.
create or replace view ops.standing_customers as
select parsed.*
from bronze.parsed_customers as parsed
inner join ops.standing_files as files
    on parsed.source_file = files.source_file and parsed.arrived_at = files.arrived_at
where files.feed = 'customers';

-- Holds one batch for the length of a transaction, so that each value is parsed once.
create or replace transient table ops.customer_batch
    data_retention_time_in_days = 1
    comment = 'The parsed rows that the open transaction is merging'
as
select *
from bronze.parsed_customers
where false;
