-- CSV as RFC 4180 has it. By default Snowflake takes quotes for data, joins two lines at a
-- trailing backslash and reads \N as null.

-- For firn load, which has read the header and names the columns by position.
create or alter file format bronze.csv_by_position
    type = csv
    skip_header = 1
    field_optionally_enclosed_by = '"'
    escape_unenclosed_field = none
    null_if = ();

-- For pipes, which match columns by header name. Snowflake adds lineage to such a load only if
-- the column count is not checked.
create or alter file format bronze.csv_by_name
    type = csv
    parse_header = true
    field_optionally_enclosed_by = '"'
    escape_unenclosed_field = none
    null_if = ()
    skip_blank_lines = true
    error_on_column_count_mismatch = false;

-- A null is an empty field. Any value in null_if, even '', would be written in quotes.
create or alter file format gold.csv_export
    type = csv
    compression = none
    field_optionally_enclosed_by = '"'
    null_if = ();
