-- What an order's rows come to. Mostly that is its newest version, but three kinds of row say too
-- little by themselves: a deletion with no updated_at, a refund row, and a version without lines.

-- One row per valid row, with its version's place among those of its order, the newest first. The
-- rules serve the checks, for all of Bronze, and the merge, for ops.order_history. A query names one
-- of the two by is_rebuild, and the other is not read as long as each step here is used only once.
create or replace view ops.aged_orders as
with candidates as (
    select true as is_rebuild, * from ops.standing_orders where reject_reason is null
    union all
    select false as is_rebuild, * from ops.order_history
)

select
    candidates.*,
    is_deleted and updated_at is null as is_clearing,
    iff(is_line, 0, source_row) as place,
    dense_rank() over (
        partition by is_rebuild, order_id
        order by updated_at desc nulls last, arrived_at desc, source_file desc, place desc
    ) as age,
    boolor_agg(
        is_partial or is_clearing or updated_at is null and equal_null(status_class, 'REFUNDED')
    ) over (partition by is_rebuild, order_id)
    or boolor_agg(is_line) over (partition by is_rebuild, order_id)
    and boolor_agg(is_first_row and line_number is null) over (partition by is_rebuild, order_id)
        as may_combine
from candidates;

-- For the orders that may have such a row: one row per row of the deciding version, and per line
-- that it keeps from an earlier one.
create or replace view ops.decided_orders as
-- A deletion with no updated_at voids whatever arrived before it.
with uncleared as (
    select *
    from ops.aged_orders
    where may_combine or not is_rebuild
    qualify count(iff(is_clearing and is_first_row, 1, null)) over (
        partition by is_rebuild, order_id order by arrived_at desc, source_file desc, place desc
    ) = iff(is_clearing, 1, 0)
),

-- It then holds until a row comes that is newer than its arrival, or has no updated_at either.
dated as (
    select
        uncleared.*,
        max(iff(is_clearing, arrived_at, null)) over (partition by is_rebuild, order_id)
            as cleared_at,
        updated_at is null and not is_deleted and not is_line as is_unversioned,
        is_unversioned and status_class is distinct from 'REFUNDED' as is_sale,
        -- Without versions, a refund that follows its sale in one file is a refund row too.
        is_partial or coalesce(
            is_unversioned and not is_sale and (
                source_row > min(iff(is_sale, source_row, null)) over (
                    partition by is_rebuild, order_id, arrived_at, source_file
                )
                or ordered_at > min(iff(is_sale, ordered_at, null)) over (
                    partition by is_rebuild, order_id, arrived_at, source_file
                )
            ),
            false
        ) as is_refund_row
    from uncleared
),

standing as (
    select *
    from dated
    qualify cleared_at is null or is_clearing <> boolor_agg(
        not is_clearing and coalesce(updated_at > cleared_at, true)
    ) over (partition by is_rebuild, order_id)
),

-- The base is the newest version that is no refund row, or failing that the newest refund row.
based as (
    select
        standing.*,
        first_value(age) over (
            partition by is_rebuild, order_id order by is_refund_row, age
        ) as base_age,
        first_value(updated_at) over (
            partition by is_rebuild, order_id order by is_refund_row, age
        ) as base_updated_at,
        first_value(arrived_at) over (
            partition by is_rebuild, order_id order by is_refund_row, age
        ) as base_arrived_at,
        first_value(source_file) over (
            partition by is_rebuild, order_id order by is_refund_row, age
        ) as base_file,
        first_value(ordered_at) over (
            partition by is_rebuild, order_id order by is_refund_row, age
        ) as base_ordered_at,
        first_value(is_deleted) over (
            partition by is_rebuild, order_id order by is_refund_row, age
        ) as is_gone,
        first_value(is_refund_row) over (
            partition by is_rebuild, order_id order by is_refund_row, age
        ) as has_no_sale,
        min(iff(
            not is_refund_row and (is_deleted or sku is not null or line_number is not null),
            age,
            null
        )) over (partition by is_rebuild, order_id) as goods_age,
        -- Exports that overlap bring one refund twice.
        min(age) over (
            partition by is_rebuild, order_id, is_refund_row, ordered_at, updated_at, amount
        ) as last_copy_age
    from standing
),

-- A refund counts if it is newer than the base. Where versions do not say, so does one with a later
-- time, or a negative one in the same file, since many exports list the newest row first.
totalled as (
    select
        based.*,
        is_refund_row and is_first_row and age = last_copy_age and not is_gone and (
            has_no_sale
            or age < base_age
            or updated_at is not distinct from base_updated_at
            and (ordered_at > base_ordered_at or is_partial and source_file = base_file)
        ) as is_refund,
        age = goods_age and line_number is not null and not is_deleted as is_kept_line,
        sum(iff(is_refund, amount, 0)) over (partition by is_rebuild, order_id) as refunds,
        boolor_agg(is_refund and amount = 0) over (partition by is_rebuild, order_id) as is_all_back,
        max(iff(is_refund, status, null)) over (partition by is_rebuild, order_id) as refund_status,
        max(iff(is_refund, updated_at, null)) over (partition by is_rebuild, order_id) as refunded_at,
        max(iff(is_kept_line, sku, null)) over (partition by is_rebuild, order_id) as kept_sku,
        max(iff(is_kept_line, quantity, null)) over (partition by is_rebuild, order_id)
            as kept_quantity,
        max(iff(is_kept_line, unit_price, null)) over (partition by is_rebuild, order_id)
            as kept_price
    from based
),

decided as (
    select
        totalled.*,
        coalesce(status_class, '') not in ('REFUNDED', 'CANCELLED') as can_be_refunded,
        can_be_refunded and (is_all_back or refunds > 0 and refunds >= amount) as is_refunded
    from totalled
    where age = base_age or is_kept_line
)

select
    order_id,
    customer_id,
    coalesce(sku, kept_sku) as sku,
    ordered_at,
    channel,
    iff(is_refunded and not is_gone, refund_status, status) as status,
    coalesce(quantity, kept_quantity) as quantity,
    coalesce(unit_price, kept_price) as unit_price,
    iff(has_no_sale, coalesce(ops.to_money(refunds), amount), amount) as amount,
    coalesce(refunded_at, base_updated_at) as updated_at,
    is_deleted,
    base_arrived_at as arrived_at,
    base_file as source_file,
    source_row,
    reject_reason,
    order_ref,
    currency,
    order_total,
    line_number,
    line_sku,
    line_quantity,
    line_unit_price,
    line_amount,
    iff(is_refunded, 'REFUNDED', status_class) as status_class,
    iff(
        can_be_refunded and not is_refunded and refunds > coalesce(refunded_amount, 0),
        ops.to_money(refunds),
        refunded_amount
    ) as refunded_amount,
    order_date,
    shop,
    -- The columns that firn new column has added, as of ${orders_checksum}.
    ${orders_added}
    source_line,
    is_first_row and age = base_age as is_first_row,
    is_line,
    is_partial,
    is_rebuild
from decided;

-- One row per row that decides an order or one of its lines, in a rebuild from Bronze.
create or replace view ops.rebuilt_order_rows as
select * exclude (is_rebuild, is_clearing, place, age, may_combine)
from ops.aged_orders
where is_rebuild and not may_combine and age = 1
union all
select * exclude (is_rebuild)
from ops.decided_orders
where is_rebuild;

-- One row per order, live or deleted.
create or replace view ops.rebuilt_orders as
select *
from ops.rebuilt_order_rows
where is_first_row;
