-- One row per person whom firn erase has removed. It holds no value that a file could have.
create table if not exists ops.erasures (
    person_column varchar not null,
    salt varchar not null comment 'Random, and the same in every row',
    digest varchar not null comment 'SHA-256 of the salt followed by the value',
    erased_at timestamp_ntz not null,
    erased_by varchar
);

-- One row per file that named such a person. Firn removes it from the stage, but not from a bucket.
create table if not exists ops.erased_files (
    feed varchar not null,
    source_file varchar not null,
    erased_at timestamp_ntz not null
);
