-- What has happened to Silver.

-- One row. Whatever writes Silver updates it first: the lock that Snowflake then holds until the
-- commit makes a merge and a correction take turns.
create table if not exists ops.silver_state (
    revision number(18, 0) not null comment 'Goes up whenever Silver may have changed',
    locked_at timestamp_ntz
);

insert overwrite into ops.silver_state (revision)
values (0);

-- One row per table that a task derives from Silver, with the revision that it has caught up to.
create table if not exists ops.builds (
    table_name varchar not null,
    revision number(18, 0) not null
);

insert overwrite into ops.builds (table_name, revision)
values ('silver.order_changes', 0), ('gold.sku_sales', 0);

-- One row per Silver row that ops.reprocess or ops.retract added, changed or removed.
create table if not exists ops.corrections (
    corrected_at timestamp_ntz not null,
    table_name varchar not null,
    row_key varchar not null,
    correction varchar not null comment 'added, changed or removed'
);
