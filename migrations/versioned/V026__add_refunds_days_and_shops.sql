-- What a shop's own report goes by: the class of a status, refunds, the shop's day and the shop.
-- R__450_order_days.sql fills the class and the day of the orders that are already there.
alter table bronze.orders add column if not exists
    refunded_amount varchar,
    shop varchar,
    refund_of varchar,
    is_summary varchar;

alter table silver.rejected_orders add column if not exists
    refunded_amount varchar,
    shop varchar,
    refund_of varchar,
    is_summary varchar;

alter table silver.orders add column if not exists
    status_class varchar comment 'PAID, REFUNDED, OPEN or CANCELLED; null for an unlisted word',
    refunded_amount number(18, 2) comment 'The part of the amount that was given back',
    order_date date comment 'The day that the file wrote, or that in the setting timezone',
    shop varchar;

-- One row per order that its newest row alone may not decide, such as one with a refund row.
-- The merge reads all of such an order's rows again. An entry too many costs only time.
create table if not exists ops.combined_orders (
    order_id number(38, 0) not null
)
comment = 'One row per order that is decided from all of its rows, such as one with a refund row';

-- So that firn reprocess looks for the refunds in the files that were loaded before.
update ops.loads set column_count = 16 where feed = 'orders' and column_count is null;
