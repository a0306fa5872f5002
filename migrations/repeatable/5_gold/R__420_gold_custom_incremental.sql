-- Today's definitions of the custom incremental tables. CREATE OR ALTER keeps their rows and their
-- place in the changes of silver.orders. New columns go last.
--
-- They share a file because any change to the columns of silver.orders fails the next refresh of
-- all three, until the SQL inside each REFRESH USING has changed. A comment is no change. So each
-- has a condition that is always true, with the checksum of the columns of the feeds that it reads.
-- https://docs.snowflake.com/en/user-guide/dynamic-tables/custom-incrementalization
call ops.drop_original_gold();

-- One row per live order, with its customer's name and region as they were when it last changed.
create or alter dynamic table gold.orders_enriched (
    order_id number(38, 0)
        comment 'Its own id if that is a number and it has no shop; otherwise a negative key',
    customer_id varchar comment 'Who placed it, as in silver.customers; null if unknown or erased',
    sku varchar comment 'What was bought; null if it has several rows in silver.order_lines',
    ordered_at timestamp_ntz comment 'When it was placed, in UTC',
    channel varchar comment 'Where it was sold, in upper case',
    status varchar comment 'The source''s own word, in upper case; status_class says what it means',
    quantity number(10, 0) comment 'Units bought, over all of its lines',
    unit_price number(18, 2) comment 'The price of one unit; null for an order of several lines',
    amount number(18, 2)
        comment 'Its value before refunds; for an order of lines, order_total or else their sum',
    updated_at timestamp_ntz
        comment 'When the source last changed it, in UTC; null if the file did not say',
    customer_name varchar comment 'The customer''s name when a file last changed the order',
    region varchar comment 'The customer''s region when a file last changed the order',
    order_ref varchar comment 'Its id as the shop shows it; null for a numeric id with no shop',
    currency varchar comment 'Three letters, such as EUR; null if the file named none',
    status_class varchar comment 'PAID, REFUNDED, OPEN or CANCELLED; null for an unlisted word',
    refunded_amount number(18, 2) comment 'The part of the amount that was given back',
    order_date date comment 'The day that the file wrote, or that in the setting timezone',
    shop varchar comment 'The shop that it belongs to; null if it was loaded with none'
)
    comment = 'One row per live order, with its customer''s name and region'
    target_lag = '${target_lag}'
    warehouse = ${warehouse}
    refresh_mode = custom_incremental
refresh using (
    merge into self as enriched
    using (
        select
            orders.order_id,
            orders.customer_id,
            orders.sku,
            orders.ordered_at,
            orders.channel,
            orders.status,
            orders.quantity,
            orders.unit_price,
            orders.amount,
            orders.updated_at,
            iff(kept.order_id is null, customers.customer_name, kept.customer_name)
                as customer_name,
            iff(kept.order_id is null, customers.region, kept.region) as region,
            orders.order_ref,
            orders.currency,
            orders.status_class,
            orders.refunded_amount,
            orders.order_date,
            orders.shop,
            orders.metadata$action = 'DELETE' as is_deleted
        from silver.orders changes(information => default) as orders
        left join silver.customers as customers on orders.customer_id = customers.customer_id
        left join ops.kept_customer_names as kept
            on orders.order_id = kept.order_id
            and orders.customer_id = kept.customer_id
            and orders.updated_at is not distinct from kept.updated_at
        -- An update is a DELETE and an INSERT. The INSERT wins whatever updated_at says, because
        -- a retraction moves updated_at backwards.
        qualify row_number() over (
            partition by orders.order_id order by orders.metadata$action desc
        ) = 1
    ) as changed
        on enriched.order_id = changed.order_id
        and '${orders_checksum} ${customers_checksum}' is not null
    when matched and changed.is_deleted then delete
    -- A setting or the list of statuses can change these two columns of an order that is as it was.
    when matched
        and hash(enriched.status_class, enriched.order_date)
        <> hash(changed.status_class, changed.order_date)
        and hash(
            enriched.customer_id, enriched.ordered_at, enriched.status, enriched.amount,
            enriched.updated_at, enriched.sku, enriched.channel, enriched.quantity,
            enriched.unit_price, enriched.currency, enriched.refunded_amount, enriched.shop
        ) = hash(
            changed.customer_id, changed.ordered_at, changed.status, changed.amount,
            changed.updated_at, changed.sku, changed.channel, changed.quantity,
            changed.unit_price, changed.currency, changed.refunded_amount, changed.shop
        )
        then update set status_class = changed.status_class, order_date = changed.order_date
    when matched then update set
        customer_id = changed.customer_id,
        sku = changed.sku,
        ordered_at = changed.ordered_at,
        channel = changed.channel,
        status = changed.status,
        quantity = changed.quantity,
        unit_price = changed.unit_price,
        amount = changed.amount,
        updated_at = changed.updated_at,
        customer_name = changed.customer_name,
        region = changed.region,
        order_ref = changed.order_ref,
        currency = changed.currency,
        status_class = changed.status_class,
        refunded_amount = changed.refunded_amount,
        order_date = changed.order_date,
        shop = changed.shop
    when not matched and not changed.is_deleted then insert (
        order_id, customer_id, sku, ordered_at, channel, status,
        quantity, unit_price, amount, updated_at, customer_name, region, order_ref, currency,
        status_class, refunded_amount, order_date, shop
    ) values (
        changed.order_id, changed.customer_id, changed.sku, changed.ordered_at,
        changed.channel, changed.status, changed.quantity, changed.unit_price,
        changed.amount, changed.updated_at, changed.customer_name, changed.region,
        changed.order_ref, changed.currency, changed.status_class, changed.refunded_amount,
        changed.order_date, changed.shop
    )
);

-- One row per customer with live orders: a running sum that never rereads the orders.
create or alter dynamic table gold.customer_totals (
    customer_id varchar comment 'The customer, as in silver.customers',
    order_count number(18, 0) comment 'How many live orders, of every status',
    total_amount number(38, 2)
        comment 'The sum of their amounts, before refunds and whether paid or not'
)
    comment = 'One row per customer with live orders'
    target_lag = '${target_lag}'
    warehouse = ${warehouse}
    refresh_mode = custom_incremental
refresh using (
    merge into self as totals
    using (
        -- Both halves of an update count: the old values come off and the new ones go on.
        select
            customer_id,
            sum(iff(metadata$action = 'INSERT', 1, -1)) as order_count,
            sum(iff(metadata$action = 'INSERT', amount, -amount)) as total_amount
        from silver.orders changes(information => default)
        where customer_id is not null
        group by customer_id
    ) as movements
        on totals.customer_id = movements.customer_id
        and '${orders_checksum}' is not null
    when matched and totals.order_count + movements.order_count = 0 then delete
    when matched then update set
        order_count = totals.order_count + movements.order_count,
        total_amount = totals.total_amount + movements.total_amount
    when not matched then insert (customer_id, order_count, total_amount)
        values (movements.customer_id, movements.order_count, movements.total_amount)
);

-- One row per time that an order left silver.orders, with its last values. The cause is source if a
-- file deleted it, and correction otherwise.
create or alter dynamic table gold.deleted_orders (
    order_id number(38, 0)
        comment 'Its own id if that is a number and it has no shop; otherwise a negative key',
    customer_id varchar comment 'Who placed it, as in silver.customers; null if unknown or erased',
    sku varchar comment 'What was bought; null for an order of several lines',
    ordered_at timestamp_ntz comment 'When it was placed, in UTC',
    channel varchar comment 'Where it was sold, in upper case',
    status varchar comment 'Its last status, in the source''s own word',
    quantity number(10, 0) comment 'Units bought, over all of its lines',
    unit_price number(18, 2) comment 'The price of one unit; null for an order of several lines',
    amount number(18, 2)
        comment 'Its value before refunds; for an order of lines, order_total or else their sum',
    updated_at timestamp_ntz comment 'The time of its last version before the deletion, in UTC',
    order_ref varchar comment 'Its id as the shop shows it; null for a numeric id with no shop',
    currency varchar comment 'Three letters, such as EUR; null if the file named none',
    cause varchar
        comment 'source if a file deleted it, else correction; null in the oldest entries'
)
    comment = 'One row per time that an order left silver.orders, with its last values'
    target_lag = '${target_lag}'
    warehouse = ${warehouse}
    refresh_mode = custom_incremental
refresh using (
    merge into self as logged
    using (
        with removed as (
            select
                order_id, customer_id, sku, ordered_at, channel, status, quantity, unit_price,
                amount, updated_at, order_ref, currency
            from silver.orders changes(information => default)
            where not metadata$isupdate
            -- An order that was deleted and came back since the last refresh is not marked as an
            -- update.
            qualify max(metadata$action) over (partition by order_id) = 'DELETE'
        ),

        corrected as (
            select row_key, max(corrected_at) as corrected_at
            from ops.corrections
            where table_name = 'silver.orders'
            group by row_key
        ),

        -- As in ops.delivered_orders. A deploy replaces views, which a refresh may not survive.
        delivered as (
            select distinct versions.order_id
            from removed
            inner join silver.order_versions as versions on removed.order_id = versions.order_id
            inner join ops.merged_files as merged
                on versions.source_file = merged.source_file
                and versions.arrived_at = merged.arrived_at
            left join corrected on to_varchar(versions.order_id) = corrected.row_key
            where versions.is_deleted
                and (corrected.row_key is null or corrected.corrected_at <= merged.merged_at)
        ),

        entries as (
            select
                removed.order_id, removed.customer_id, removed.sku, removed.ordered_at,
                removed.channel, removed.status, removed.quantity, removed.unit_price,
                removed.amount, removed.updated_at, removed.order_ref, removed.currency,
                iff(delivered.order_id is null, 'correction', 'source') as cause
            from removed
            left join delivered on removed.order_id = delivered.order_id
            union all
            select
                order_id, customer_id, sku, ordered_at, channel, status, quantity, unit_price,
                amount, updated_at, order_ref, currency, cause
            from ops.kept_deleted_orders
            cross join (select count(*) as entry_count from self) as so_far
            where so_far.entry_count = 0
        ),

        salts as (
            select max(salt) as salt from ops.erasures
        ),

        erased as (
            select distinct digest from ops.erasures where person_column = 'customer_id'
        ),

        -- Only a refresh can write here, so this is how an erasure reaches the older entries.
        forgotten as (
            select distinct older.order_id, older.customer_id
            from self as older
            inner join ops.erasures changes(information => append_only) as erasures
                on erasures.person_column = 'customer_id'
                and erasures.digest in (
                    sha2(erasures.salt || older.customer_id, 256),
                    iff(
                        contains(older.customer_id, '@'),
                        sha2(erasures.salt || lower(older.customer_id), 256),
                        null
                    )
                )
        )

        select
            entries.order_id,
            iff(exact.digest is null and address.digest is null, entries.customer_id, null)
                as customer_id,
            entries.sku,
            entries.ordered_at,
            entries.channel,
            entries.status,
            entries.quantity,
            entries.unit_price,
            entries.amount,
            entries.updated_at,
            entries.order_ref,
            entries.currency,
            entries.cause,
            null::varchar as erased_id
        from entries
        cross join salts
        left join erased as exact on exact.digest = sha2(salts.salt || entries.customer_id, 256)
        left join erased as address
            on contains(entries.customer_id, '@')
            and address.digest = sha2(salts.salt || lower(entries.customer_id), 256)
        union all
        select
            order_id, null, null, null, null, null, null, null, null, null, null, null, null,
            customer_id
        from forgotten
    ) as changed
        on logged.order_id = changed.order_id and logged.customer_id = changed.erased_id
        and '${orders_checksum}' is not null
    when matched then update set customer_id = null
    when not matched then insert (
        order_id, customer_id, sku, ordered_at, channel, status, quantity, unit_price,
        amount, updated_at, order_ref, currency, cause
    ) values (
        changed.order_id, changed.customer_id, changed.sku, changed.ordered_at, changed.channel,
        changed.status, changed.quantity, changed.unit_price, changed.amount, changed.updated_at,
        changed.order_ref, changed.currency, changed.cause
    )
);

call ops.clear_kept_gold();
