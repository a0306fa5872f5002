-- The three layers. env/bootstrap.sql has made ops, which holds Flyway's history and all that runs.
-- Managed access lets a schema's owner grant privileges on its future objects.
-- firn:replaces-checksum -1234626991 It turned on managed access for ops, which needs MANAGE GRANTS.
create schema if not exists bronze with managed access
    comment = 'Every row that ever arrived, as text';

create schema if not exists silver with managed access
    comment = 'The newest valid version of each record, and the rows that were rejected';

create schema if not exists gold with managed access
    comment = 'Tables for reports';
