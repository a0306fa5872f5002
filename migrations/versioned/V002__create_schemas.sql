-- The three layers. Flyway has already made ops, which holds its history and all that runs.
-- Managed access lets a schema's owner grant privileges on its future objects.
create schema if not exists bronze with managed access
    comment = 'Every row that ever arrived, as text';

create schema if not exists silver with managed access
    comment = 'The newest valid version of each record, and the rows that were rejected';

create schema if not exists gold with managed access
    comment = 'Tables for reports';

alter schema ops enable managed access;
