-- Whether one version of a record beats another: by updated_at, where none is oldest, then by the
-- arrival of its file, then by its row. No two rows tie, so batching cannot change the winner.
-- Every row_number() that picks a newest version sorts in this order too.
create or replace function ops.is_newer(
    new_updated_at timestamp_ntz,
    new_arrived_at timestamp_ntz,
    new_source_file varchar,
    new_source_row number,
    old_updated_at timestamp_ntz,
    old_arrived_at timestamp_ntz,
    old_source_file varchar,
    old_source_row number
)
returns boolean
as $$
    case
        when new_updated_at is distinct from old_updated_at
            then coalesce(new_updated_at > old_updated_at, old_updated_at is null)
        when new_arrived_at <> old_arrived_at then new_arrived_at > old_arrived_at
        when new_source_file <> old_source_file then new_source_file > old_source_file
        else new_source_row > old_source_row
    end
$$;

-- The same for a feed that has no version, and for one whose version is a number.
create or replace function ops.is_later(
    new_arrived_at timestamp_ntz,
    new_source_file varchar,
    new_source_row number,
    old_arrived_at timestamp_ntz,
    old_source_file varchar,
    old_source_row number
)
returns boolean
as $$
    ops.is_newer(
        null, new_arrived_at, new_source_file, new_source_row,
        null, old_arrived_at, old_source_file, old_source_row
    )
$$;

create or replace function ops.is_higher(
    new_version number,
    new_arrived_at timestamp_ntz,
    new_source_file varchar,
    new_source_row number,
    old_version number,
    old_arrived_at timestamp_ntz,
    old_source_file varchar,
    old_source_row number
)
returns boolean
as $$
    iff(
        new_version is distinct from old_version,
        coalesce(new_version > old_version, old_version is null),
        ops.is_later(
            new_arrived_at, new_source_file, new_source_row,
            old_arrived_at, old_source_file, old_source_row
        )
    )
$$;
