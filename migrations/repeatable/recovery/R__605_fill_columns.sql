-- Writes the values in ops.column_fills into Bronze, in the caller's transaction. It fills only
-- empty cells, and none in a file that named an erased person.
-- firn:allow unchecked Its one dynamic statement updates a column that ops.feed_columns lists.
create or replace procedure ops.fill_columns()
returns varchar
language sql
execute as owner
as $$
declare
    due resultset default (
        select feeds.feed, feeds.raw_table, feed_columns.column_name
        from ops.feeds as feeds
        inner join ops.feed_columns as feed_columns on feeds.feed = feed_columns.feed
        where exists (
            select 1
            from ops.column_fills as fills
            where fills.feed = feeds.feed and fills.column_name = feed_columns.column_name
        )
    );
    filling varchar;
begin
    for target in due do
        filling := 'update ' || target.raw_table || ' as raw set ' || target.column_name
            || ' = fills.cell from ops.column_fills as fills'
            || ' where fills.column_name = ''' || target.column_name || ''''
            || ' and fills.source_file = raw.source_file'
            || ' and fills.source_row = coalesce(raw.source_record + 1, raw.source_row)'
            || ' and raw.' || target.column_name || ' is null'
            || ' and fills.source_file not in (select source_file from ops.erased_files)';
        execute immediate filling;
    end for;

    update ops.loads as loads
    set column_count = counts.column_count
    from (select feed, count(*) as column_count from ops.feed_columns group by feed) as counts
    where loads.feed = counts.feed
        and loads.source_file in (select source_file from ops.column_fills);

    delete from ops.column_fills;
    return 'Filled';
end;
$$;

grant insert, delete on table ops.column_fills to role ${operator_role};
