-- What has happened to each file. A file is its path in the stage and the time it arrived.

-- One row per file that firn load copied, written in the same transaction as its rows.
create table if not exists ops.loads (
    feed varchar not null,
    source_file varchar not null,
    original_name varchar not null,
    fingerprint varchar not null comment 'Of the bytes, and the options they were read with',
    row_count number(18, 0) not null,
    loaded_at timestamp_ntz default sysdate() not null,
    loaded_by varchar default current_user()
);

-- One row per file that has reached Silver. Checks leave the other files out.
create table if not exists ops.merged_files (
    feed varchar not null,
    source_file varchar not null,
    arrived_at timestamp_ntz not null,
    merged_at timestamp_ntz not null
);

-- One row per file that was taken back. Its rows stay in Bronze and count for nothing.
create table if not exists ops.retractions (
    feed varchar not null,
    source_file varchar not null,
    arrived_at timestamp_ntz not null,
    retracted_at timestamp_ntz not null,
    retracted_by varchar
);
