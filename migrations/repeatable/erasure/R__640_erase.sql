-- Written by firn new sql. Remove this line to keep the file by hand.

-- Removes a person from every feed, in one transaction, and returns the files that named them.
-- firn erase calls it with a digest, so that the value itself is not in the query history.
create or replace procedure ops.erase(
    column_name varchar,
    salt_text varchar,
    person_digest varchar,
    is_dry_run boolean
)
copy grants
returns table (feed varchar, source_file varchar)
language sql
execute as owner
as $$
declare
    started_at timestamp_ntz;
    other_salts integer;
    files resultset;
    wrong_salt exception (-20003, 'Another erasure has chosen the salt meanwhile. Try again.');
begin
    begin transaction;
    update ops.silver_state set locked_at = sysdate(), revision = revision + 1;
    select locked_at into :started_at from ops.silver_state;

    select count(*) into :other_salts from ops.erasures where salt <> :salt_text;
    if (other_salts > 0) then
        raise wrong_salt;
    end if;

    insert into ops.erasures (person_column, salt, digest, erased_at, erased_by)
    select :column_name, :salt_text, :person_digest, :started_at, current_user()
    where not exists (
        select 1 from ops.erasures where person_column = :column_name and digest = :person_digest
    );

    call ops.erase_orders(:started_at, :salt_text);
    call ops.erase_customers(:started_at, :salt_text);

    files := (select feed, source_file from ops.erased_files where erased_at >= :started_at);
    if (is_dry_run) then
        rollback;
    else
        commit;
    end if;
    return table(files);
exception
    when other then
        rollback;
        raise;
end;
$$;

-- Empties an erased person's cells in the files that arrived at this time. firn load calls it before
-- it commits them. What comes through a pipe is emptied by the merge.
create or replace procedure ops.keep_out_erased(arrival timestamp_ntz)
copy grants
returns varchar
language sql
execute as owner
as $$
begin
    call ops.blank_orders(:arrival, :arrival);
    call ops.blank_customers(:arrival, :arrival);
    return 'Kept out';
end;
$$;
