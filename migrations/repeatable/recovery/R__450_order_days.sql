-- Gives the orders in Silver their day under the setting timezone, which is '${timezone}'. Flyway
-- runs this again when that changes. It also does what V026 leaves to the rules. No other change of
-- a rule reaches the past here: that is for firn reprocess.

-- The batch holds every standing row. Orders from before V026 get their class along with their day.
create or replace procedure ops.set_order_days()
returns varchar
language sql
execute as owner
as $$
begin
    update silver.orders as kept
    set
        order_date = batch.order_date,
        status_class = iff(kept.order_date is null, batch.status_class, kept.status_class)
    from ops.order_batch as batch
    inner join silver.order_versions as versions
        on batch.order_id = versions.order_id
        and batch.source_file = versions.source_file
        and batch.arrived_at = versions.arrived_at
        and batch.source_row = versions.source_row
    where kept.order_id = batch.order_id
        and batch.is_first_row
        and kept.order_date is distinct from batch.order_date;
    return 'Set';
end;
$$;

-- Decides afresh the batch's orders that have a refund row, a deletion with no version, a version
-- without lines, or a cancellation that was rejected for its amount. It empties the batch.
create or replace procedure ops.merge_combined_orders()
returns varchar
language sql
execute as owner
as $$
begin
    insert into ops.combined_orders (order_id)
    select distinct batch.order_id
    from ops.order_batch as batch
    inner join silver.rejected_orders as rejects
        on batch.source_file = rejects.source_file and batch.source_row = rejects.source_row
    where batch.reject_reason is null
        and batch.status_class in ('REFUNDED', 'CANCELLED')
        and rejects.reason in ('missing_amount', 'amount_not_positive');

    delete from ops.order_batch
    where reject_reason is not null
        or order_id not in (select order_id from ops.orders_to_combine);

    delete from silver.rejected_orders as rejects
    using ops.order_batch as batch
    where rejects.source_file = batch.source_file
        and rejects.arrived_at = batch.arrived_at
        and rejects.source_row = batch.source_row;

    call ops.merge_order_files('retraction', null, null, false);
    return 'Merged';
end;
$$;

create or replace procedure ops.date_orders()
returns varchar
language sql
execute as owner
as $$
begin
    begin transaction;
    update ops.silver_state set locked_at = sysdate(), revision = revision + 1;

    insert into ops.order_batch
    select * from ops.standing_orders;

    if (sqlrowcount = 0) then
        rollback;
        return 'No orders';
    end if;

    call ops.set_order_days();
    call ops.merge_combined_orders();
    commit;

    call ops.build_marts();
    return 'Dated';
exception
    when other then
        rollback;
        raise;
end;
$$;

-- firn:allow rows-overwritten It takes its turn with the merge, through ops.silver_state.
-- firn:allow rows-overwritten The day and the class follow from Bronze, which stays as it is.
-- firn:allow rows-deleted Only the rejects that are valid rows now.
call ops.date_orders();
