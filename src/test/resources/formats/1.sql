-- What 1.zip holds: a state folder in format 1, with one object of every kind and work left waiting.
-- The archive is never rebuilt. Its history rows were given a far expiry, so that they stay readable.
create role reader;
create table points (team int, score number(10, 2) default 1, primary key (team) rely) cluster by (team);
create table sink (team int);
create stream changes on table points;
create file format plain type = csv;
create stage inbox file_format = plain;
create stage bucket url = 's3://old/' file_format = plain;
create pipe arrivals auto_ingest = true as copy into sink from @bucket;
create function doubled(n number(10, 2)) returns number(12, 2) as $$ n * 2 $$;
create view shown as select team, doubled(score) as score from points;
create procedure drain() returns int language sql as $$
begin
    insert into sink select team from changes;
    return sqlrowcount;
end
$$;
create task root schedule = '5 minutes' when system$stream_has_data('changes') as call drain();
create task child after root as delete from missing;
select system$task_dependents_enable('root');
insert into points values (1, 10), (2, 20);
create dynamic table best target_lag = '1 hour' warehouse = test_wh as select max(score) as score from shown;
create dynamic table total (score number(20, 2)) target_lag = '1 hour' warehouse = test_wh refresh using (
    insert into self
    select sum(iff(metadata$action = 'INSERT', score, -score)) from points changes(information => default)
);
grant select on table points to role reader;
copy into @inbox/teams.csv from (select 7) single = true file_format = (type = csv compression = none);
copy into sink from @inbox;
call system$advance_clock(300);
update points set score = 25 where team = 2;
