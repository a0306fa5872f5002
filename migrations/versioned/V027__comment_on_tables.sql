-- What each table and column means, for whoever reads them in Snowflake or on the schema's page.
-- Columns that were given a comment when they were added are left out.
comment on table silver.orders is 'One row per live order, in its newest valid version';

alter table silver.orders alter (
    order_id comment 'Its own id if that is a number and it has no shop; otherwise a negative key',
    customer_id comment 'Who placed it, as in silver.customers; null if unknown or erased',
    sku comment 'What was bought; null if it has several rows in silver.order_lines',
    ordered_at comment 'When it was placed, in UTC',
    channel comment 'Where it was sold, in upper case',
    status comment 'The source''s own word, in upper case; status_class says what it means',
    quantity comment 'Units bought, over all of its lines',
    unit_price comment 'The price of one unit; null for an order of several lines',
    amount comment 'Its value before refunds; for an order of lines, order_total or else their sum',
    updated_at comment 'When the source last changed it, in UTC; null if the file did not say',
    order_ref comment 'Its id as the shop shows it; null for a numeric id with no shop',
    currency comment 'Three letters, such as EUR; null if the file named none',
    order_total comment 'The total that the file stated, with shipping, tax and discounts',
    shop comment 'The shop that it belongs to; null if it was loaded with none'
);

comment on table silver.order_lines is
    'One row per line of a live order that came in a file of lines';

alter table silver.order_lines alter (
    order_id comment 'The order, as in silver.orders',
    line_number comment 'The line''s number in the file, or else its place in the order',
    sku comment 'What was bought',
    quantity comment 'Units on this line',
    unit_price comment 'The price of one unit',
    amount comment 'The line''s value; it may be zero or negative, as for a discount',
    order_ref comment 'The order''s id as its shop shows it; null for a numeric id with no shop'
);

comment on table silver.order_versions is
    'One row per order, live or deleted: the Bronze row that is its newest version';

alter table silver.order_versions alter (
    order_id comment 'The order, as in silver.orders',
    is_deleted comment 'Whether that version deletes the order',
    updated_at comment 'The version''s time, in UTC; null if the file did not say',
    arrived_at comment 'When the file with that version was staged, in UTC',
    source_file comment 'The path in the stage of that file',
    source_row comment 'The version''s line in that file',
    order_ref comment 'The order''s id as its shop shows it; null for a numeric id with no shop'
);

comment on table silver.order_changes is 'One row per order and run in which the order changed';

alter table silver.order_changes alter (
    order_id comment 'The order, as in silver.orders',
    old_status comment 'Its status before the run; null for an INSERT',
    new_status comment 'Its status after the run; null for a DELETE',
    changed_at comment 'When the change was logged, in UTC; not when the source made it',
    order_ref comment 'The order''s id as its shop shows it; null for a numeric id with no shop'
);

comment on table silver.rejected_orders is
    'One row per row of an orders file that broke a rule, and so counts nowhere';

alter table silver.rejected_orders alter (
    source_file comment 'The path in the stage of the file that held the row',
    source_row comment 'The row''s line in that file',
    reason comment 'The first rule that it broke, such as missing_amount',
    arrived_at comment 'When the file was staged, in UTC',
    order_id comment 'The file''s order_id, as it arrived',
    customer_id comment 'The file''s customer_id, as it arrived',
    sku comment 'The file''s sku, as it arrived',
    ordered_at comment 'The file''s ordered_at, as it arrived',
    order_date comment 'The file''s order_date, as it arrived',
    channel comment 'The file''s channel, as it arrived',
    status comment 'The file''s status, as it arrived',
    quantity comment 'The file''s quantity, as it arrived',
    unit_price comment 'The file''s unit_price, as it arrived',
    amount comment 'The file''s amount, as it arrived',
    updated_at comment 'The file''s updated_at, as it arrived',
    is_deleted comment 'The file''s is_deleted, as it arrived',
    order_ref comment 'The file''s order_ref, as it arrived',
    currency comment 'The file''s currency, as it arrived',
    order_total comment 'The file''s order_total, as it arrived',
    line_number comment 'The file''s line_number, as it arrived',
    refunded_amount comment 'The file''s refunded_amount, as it arrived',
    shop comment 'The file''s shop, as it arrived',
    refund_of comment 'The file''s refund_of, as it arrived',
    is_summary comment 'The file''s is_summary, as it arrived'
);

comment on table silver.customers is 'One row per customer, in the newest valid version';

alter table silver.customers alter (
    customer_id comment 'The customer''s id in the source, which orders refer to',
    customer_name comment 'The customer''s name',
    region comment 'The customer''s region, in the source''s own words',
    updated_at comment 'When the source last changed it, in UTC; null if the file did not say',
    arrived_at comment 'When the file with this version was staged, in UTC',
    source_file comment 'The path in the stage of that file',
    source_row comment 'The version''s line in that file'
);

comment on table silver.rejected_customers is
    'One row per row of a customers file that broke a rule, and so counts nowhere';

alter table silver.rejected_customers alter (
    source_file comment 'The path in the stage of the file that held the row',
    source_row comment 'The row''s line in that file',
    reason comment 'The first rule that it broke, such as missing_amount',
    arrived_at comment 'When the file was staged, in UTC',
    customer_id comment 'The file''s customer_id, as it arrived',
    customer_name comment 'The file''s customer_name, as it arrived',
    region comment 'The file''s region, as it arrived',
    updated_at comment 'The file''s updated_at, as it arrived'
);

comment on table bronze.orders is 'One row per row of an orders file that ever arrived, as text';

comment on table bronze.customers is
    'One row per row of a customers file that ever arrived, as text';

comment on table ops.loads is 'One row per file that firn load copied';

comment on table ops.merged_files is 'One row per file that has reached Silver';

comment on table ops.retractions is 'One row per file that was taken back';

comment on table ops.silver_state is 'One row: the revision of Silver, and the lock of its writers';

comment on table ops.builds is
    'One row per table that a task derives, with the revision that it has caught up to';

comment on table ops.corrections is
    'One row per Silver row that a correction added, changed or removed';

comment on table ops.exports is 'One row per file that a task has unloaded';

comment on table ops.accepted_losses is
    'One row per file whose loss of Bronze rows someone has accepted';

comment on table ops.erasures is
    'One row per person whom firn erase has removed, as a salted digest';

comment on table ops.erased_files is 'One row per file that named a person who has been erased';
