-- Orders as shops export them: an id that is text, a currency, and lines with a total of their own.
-- The new columns are null in every existing row, so no order changes.
alter table bronze.orders add column if not exists
    order_ref varchar,
    currency varchar,
    order_total varchar,
    line_number varchar;

alter table silver.rejected_orders add column if not exists
    order_ref varchar,
    currency varchar,
    order_total varchar,
    line_number varchar;

alter table silver.orders add column if not exists
    order_ref varchar,
    currency varchar,
    order_total number(18, 2);

alter table silver.order_versions add column if not exists order_ref varchar;

alter table silver.order_changes add column if not exists order_ref varchar;
