-- What Bronze should hold. ops.loads counts only the files of firn load, and this those of pipes too.
alter table ops.merged_files add column if not exists row_count number(18, 0);

-- One row per file whose loss of rows someone has accepted, with firn reprocess --accept-loss.
create table if not exists ops.accepted_losses (
    feed varchar not null,
    source_file varchar not null,
    rows_left number(18, 0) not null,
    accepted_at timestamp_ntz default sysdate() not null,
    accepted_by varchar default current_user()
);
