-- The merges take other arguments now, and CREATE OR REPLACE would leave these beside them.
drop procedure if exists ops.merge_batch(boolean);

drop procedure if exists ops.merge_order_files(boolean);

drop procedure if exists ops.merge_customer_files(boolean);
