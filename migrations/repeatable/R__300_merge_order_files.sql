-- Merges the orders files listed in ops.batch_files into Silver, in the caller's transaction.
-- Merging a file a second time changes nothing.
--
-- In a rebuild the list holds every standing file, so whatever the batch lacks must go.
create or replace procedure ops.merge_order_files(is_rebuild boolean)
returns varchar
language sql
execute as owner
as $$
declare
    first_arrival timestamp_ntz;
    last_arrival timestamp_ntz;
begin
    -- Bronze is stored in order of arrival, so these bounds keep a batch from scanning all of it.
    select min(arrived_at), max(arrived_at) into :first_arrival, :last_arrival
    from ops.batch_files
    where feed = 'orders';

    if (first_arrival is null and not is_rebuild) then
        return 'No new files';
    end if;

    insert into ops.order_batch
    select parsed.* exclude (arrived_at, source_file), files.file_number
    from bronze.parsed_orders as parsed
    inner join ops.numbered_files as files
        on parsed.source_file = files.source_file and parsed.arrived_at = files.arrived_at
    where files.feed = 'orders' and parsed.arrived_at between :first_arrival and :last_arrival;

    -- Forget what a changed rule or a retraction has made untrue. The statements that follow
    -- then find the rightful version, as they would for a new order.
    if (is_rebuild) then
        delete from silver.rejected_orders as rejects
        where not exists (
            select 1
            from ops.batched_orders as batch
            where batch.source_file = rejects.source_file
                and batch.arrived_at = rejects.arrived_at
                and batch.source_row = rejects.source_row
                and batch.reject_reason = rejects.reason
        );

        delete from silver.order_versions as versions
        where not exists (
            select 1
            from ops.batched_orders as batch
            where batch.order_id = versions.order_id
                and batch.source_file = versions.source_file
                and batch.arrived_at = versions.arrived_at
                and batch.source_row = versions.source_row
                and batch.updated_at is not distinct from versions.updated_at
                and batch.is_deleted = versions.is_deleted
                and batch.reject_reason is null
        );
    end if;

    insert into silver.rejected_orders (
        source_file, source_row, reason, arrived_at,
        order_id, customer_id, sku, ordered_at, order_date, channel, status,
        quantity, unit_price, amount, updated_at, is_deleted
    )
    select
        batch.source_file, batch.source_row, batch.reject_reason, batch.arrived_at,
        raw.order_id, raw.customer_id, raw.sku, raw.ordered_at, raw.order_date, raw.channel,
        raw.status, raw.quantity, raw.unit_price, raw.amount, raw.updated_at, raw.is_deleted
    from ops.batched_orders as batch
    inner join bronze.orders as raw
        on batch.source_file = raw.source_file
        and batch.arrived_at = raw.arrived_at
        and batch.source_row = coalesce(raw.source_row, raw.source_record + 1)
    where batch.reject_reason is not null
        and raw.arrived_at between :first_arrival and :last_arrival
        and not exists (
            select 1
            from silver.rejected_orders as rejects
            where rejects.source_file = batch.source_file
                and rejects.arrived_at = batch.arrived_at
                and rejects.source_row = batch.source_row
        );

    -- Each order's newest row in the batch becomes its version, unless the one on record is newer.
    merge into silver.order_versions as versions
    using (
        select
            latest.order_id, latest.is_deleted, latest.updated_at,
            files.arrived_at, files.source_file, latest.source_row
        from (
            select order_id, is_deleted, updated_at, file_number, source_row
            from ops.order_batch
            where reject_reason is null
            qualify row_number() over (
                partition by order_id
                order by updated_at desc nulls last, file_number desc, source_row desc
            ) = 1
        ) as latest
        inner join ops.numbered_files as files on latest.file_number = files.file_number
    ) as newest
        on versions.order_id = newest.order_id
    when matched and ops.is_newer(
        newest.updated_at, newest.arrived_at, newest.source_file, newest.source_row,
        versions.updated_at, versions.arrived_at, versions.source_file, versions.source_row
    ) then update set
        is_deleted = newest.is_deleted,
        updated_at = newest.updated_at,
        arrived_at = newest.arrived_at,
        source_file = newest.source_file,
        source_row = newest.source_row
    when not matched then insert (
        order_id, is_deleted, updated_at, arrived_at, source_file, source_row
    ) values (
        newest.order_id, newest.is_deleted, newest.updated_at,
        newest.arrived_at, newest.source_file, newest.source_row
    );

    -- The rows that won are written only where they differ, so Gold sees real changes only.
    merge into silver.orders as orders
    using (
        select *
        from ops.order_batch
        where reject_reason is null and (file_number, source_row) in (
            select files.file_number, versions.source_row
            from silver.order_versions as versions
            inner join ops.numbered_files as files
                on versions.source_file = files.source_file
                and versions.arrived_at = files.arrived_at
            where versions.arrived_at between :first_arrival and :last_arrival
        )
    ) as winners
        on orders.order_id = winners.order_id
    when matched and winners.is_deleted then delete
    when matched and (
        orders.customer_id is distinct from winners.customer_id
        or orders.sku is distinct from winners.sku
        or orders.ordered_at is distinct from winners.ordered_at
        or orders.channel is distinct from winners.channel
        or orders.status is distinct from winners.status
        or orders.quantity is distinct from winners.quantity
        or orders.unit_price is distinct from winners.unit_price
        or orders.amount is distinct from winners.amount
        or orders.updated_at is distinct from winners.updated_at
    ) then update set
        customer_id = winners.customer_id,
        sku = winners.sku,
        ordered_at = winners.ordered_at,
        channel = winners.channel,
        status = winners.status,
        quantity = winners.quantity,
        unit_price = winners.unit_price,
        amount = winners.amount,
        updated_at = winners.updated_at
    when not matched and not winners.is_deleted then insert (
        order_id, customer_id, sku, ordered_at, channel, status,
        quantity, unit_price, amount, updated_at
    ) values (
        winners.order_id, winners.customer_id, winners.sku, winners.ordered_at, winners.channel,
        winners.status, winners.quantity, winners.unit_price, winners.amount, winners.updated_at
    );

    if (is_rebuild) then
        delete from silver.orders as orders
        where not exists (
            select 1
            from silver.order_versions as versions
            where versions.order_id = orders.order_id
        );
    end if;

    truncate table ops.order_batch;
    return 'Merged';
end;
$$;
