-- A spreadsheet runs a cell that starts like a formula, quoted or not. An apostrophe stops that.
create or replace function ops.spreadsheet_text(cell varchar)
returns varchar
as $$
    iff(left(cell, 1) in ('=', '+', '-', '@', chr(9), chr(10), chr(13)), '''' || cell, cell)
$$;

-- The body of the task ops.export_marts: one CSV under a fixed name.
--
-- The header is a row of the query. Snowflake writes no file for zero rows, so with HEADER = TRUE
-- an empty mart would leave the last export in place, looking current.
create or replace procedure ops.export_marts()
returns varchar
language sql
execute as owner
as $$
begin
    copy into @gold.exports/sku_sales.csv
    from (
        select sku, orders, units, revenue
        from (
            select
                0 as part,
                'sku' as sku,
                'orders' as orders,
                'units' as units,
                'revenue' as revenue
            union all
            select
                1,
                ops.spreadsheet_text(sku),
                to_varchar(orders),
                to_varchar(units),
                to_varchar(revenue)
            from gold.sku_sales
        ) as export_rows
        order by part, sku nulls last
    )
    file_format = (format_name = 'gold.csv_export')
    single = true
    overwrite = true
    max_file_size = 5000000000;

    merge into ops.exports as exports
    using (select '@gold.exports/sku_sales.csv' as file_path) as written
        on exports.file_path = written.file_path
    when matched then update set exported_at = sysdate()
    when not matched then insert (file_path, exported_at) values (written.file_path, sysdate());

    return 'Wrote @gold.exports/sku_sales.csv';
end;
$$;
