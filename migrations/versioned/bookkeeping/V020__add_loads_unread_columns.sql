-- The columns that a file had and its feed lacks, as a JSON object of header and likely kind.
alter table ops.loads add column if not exists unread_columns varchar;
