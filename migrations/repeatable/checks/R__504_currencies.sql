-- Gold never adds two currencies. With the setting currency, the rules reject every other one.
-- Without it, firn load refuses a file that differs from those that stand, and the check below
-- finds what came another way.

-- One row per currency that a feed takes: the setting, or else those in Silver or on their way.
create or replace view ops.feed_currencies as
with waiting as (
    select upper(trim(raw.currency)) as currency
    from bronze.orders as raw
    left join ops.merged_files as merged
        on raw.source_file = merged.source_file and raw.arrived_at = merged.arrived_at
    left join ops.retractions as retractions
        on raw.source_file = retractions.source_file and raw.arrived_at = retractions.arrived_at
    where merged.source_file is null and retractions.source_file is null
),

standing as (
    select currency from silver.orders
    union
    select currency from waiting
)

select 'orders' as feed, upper('${currency}') as currency, true as is_setting
where '${currency}' <> ''
union all
select 'orders' as feed, currency, false as is_setting
from standing
where '${currency}' = '' and regexp_like(currency, '[A-Z]{3}');

create or replace view ops.check_currencies
    comment = 'Gold is adding different currencies. Retract a file, or set currency and deploy.'
as
select currency, count(*) as orders, sum(amount) as amount
from silver.orders
where currency is not null
group by currency
qualify count(*) over () > 1;
