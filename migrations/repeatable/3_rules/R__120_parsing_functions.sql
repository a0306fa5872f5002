-- Text to values. Each function gives null for what it cannot read, and never fails.
--
-- A pattern guards each cast, because the casts alone guess: they take 1001.5 for 1002, 20240115
-- for a day in 1970 and 05/02/2024 for a day in May.

-- An empty cell and the word NULL mean no value. The other functions expect this one's result.
create or replace function ops.clean_text(cell varchar)
returns varchar
as $$
    iff(upper(trim(cell)) in ('', 'NULL'), null, trim(cell))
$$;

-- How ops.erasures knows a person without holding their key.
create or replace function ops.digest(salt varchar, cell varchar)
returns varchar
as $$
    sha2(salt || ops.clean_text(cell), 256)
$$;

create or replace function ops.parse_whole(cell varchar)
returns number(38, 0)
as $$
    iff(regexp_like(cell, '[+-]?[0-9]+([.]0*)?'), try_to_number(cell, 38, 0), null)
$$;

-- A whole number of at most ten digits.
create or replace function ops.parse_count(cell varchar)
returns number(10, 0)
as $$
    iff(regexp_like(cell, '[+-]?[0-9]+([.]0*)?'), try_to_number(cell, 10, 0), null)
$$;

-- The cell itself, if it is a sign, digits and a point. The caller casts it to the scale it needs.
create or replace function ops.plain_number(cell varchar)
returns varchar
as $$
    iff(regexp_like(cell, '[+-]?([0-9]+([.][0-9]*)?|[.][0-9]+)'), cell, null)
$$;

-- Rounds to cents, halves away from zero.
create or replace function ops.parse_money(cell varchar)
returns number(18, 2)
as $$
    iff(
        regexp_like(cell, '[+-]?([0-9]+([.][0-9]*)?|[.][0-9]+)'),
        try_to_number(cell, 18, 2),
        null
    )
$$;

-- The same rounding for a number, which becomes null if it is too large for money.
create or replace function ops.to_money(figure number(38, 12))
returns number(18, 2)
as $$
    iff(abs(figure) < 9999999999999999.995, figure, null)::number(18, 2)
$$;

create or replace function ops.parse_boolean(cell varchar)
returns boolean
as $$
    case
        when lower(cell) in ('true', '1', 'yes') then true
        when lower(cell) in ('false', '0', 'no') then false
    end
$$;

-- An ISO date. A time of day would be lost, so only midnight may follow it.
create or replace function ops.parse_date(cell varchar)
returns date
as $$
    iff(
        regexp_like(cell, '[0-9]{4}-[0-9]{2}-[0-9]{2}([ T]00:00(:00([.]0+)?)?Z?)?')
        and cell not like '0000%',
        try_to_date(left(cell, 10), 'YYYY-MM-DD'),
        null
    )
$$;

-- Minutes east of UTC for +HH, +HHMM or +HH:MM.
create or replace function ops.offset_minutes(utc_offset varchar)
returns number(38, 0)
as $$
    iff(utc_offset like '-%', -1, 1) * (
        60 * try_to_number(substr(utc_offset, 2, 2))
        + iff(length(utc_offset) > 3, try_to_number(right(utc_offset, 2)), 0)
    )
$$;

-- An ISO date or time as UTC, cut to microseconds. No offset means UTC. The offset is subtracted
-- here: a cast to timestamp_ntz drops it, and one to timestamp_tz depends on the session's zone.
create or replace function ops.parse_timestamp(cell varchar)
returns timestamp_ntz
as $$
    case
        when cell like '0000%' then null
        when regexp_like(
            cell,
            '[0-9]{4}-[0-9]{2}-[0-9]{2}'
            || '([ T]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,6})?)?)?'
        ) then try_to_timestamp_ntz(cell)
        when regexp_like(
            cell,
            '[0-9]{4}-[0-9]{2}-[0-9]{2}'
            || '[ T]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)?'
            || '( ?(Z|[+-](0[0-9]|1[0-8])(:?[0-5][0-9])?))?'
        ) then dateadd(
            minute,
            -coalesce(ops.offset_minutes(regexp_substr(substr(cell, 17), '[+-].+')), 0),
            try_to_timestamp_ntz(regexp_substr(cell, '.{16}(:[0-9]{2}([.][0-9]{1,6})?)?'))
        )
    end
$$;
