-- One statement a line. Spark 4.1 with Delta parses each of them.
select 1, -2L, 3S, 4Y, 1.5, .5, 1., 1e3, 1.5e-3D, 2F, 2.5BD, null, true, x'0aF', 'a' "b", r'\d'
select date '2020-01-01', timestamp '2020-01-01 01:02:03', timestamp_ntz '2020-01-01'
select interval 1 day 2 hours, interval '1-2' year to month, interval '3 days', interval -'1' second
select a + b * -c, a || 'x', a div 2, a % 2, ~a & b | c ^ d, a << 1, a >> 1, a >>> 1, +a from t
select a = b, a == b, a <> b, a != b, a <=> b, a !> b, a !< b, a >= b, ! a from t
select a from t where a between 1 and 2 and b not in (1, 2) or not c like 'x!%' escape '!'
select a like any ('a', 'b'), a not ilike all ('c'), a rlike 'x', a not regexp 'y' from t
select a is null, a is not true, a is unknown, a is not distinct from b from t
select case when a then 1 when b then 2 else 3 end, case a when 1 then 'x' end from t
select cast(a as decimal(10, 2)), try_cast(a as array<map<string, struct<x: int, y int not null comment 'c'>>>), a::int::string from t
select cast(a as interval day to second), cast(a as varchar(3)), cast(null as struct<>) from t
select a.b.c, a[0].b['k'], f(a).b, t.*, * except (a, b.c), `a b`.`c``d`, 1a from t
select count(*), count(distinct a, b), sum(all a) filter (where a > 0), first(a ignore nulls) from t
select percentile_cont(0.5) within group (order by a desc), lag(a) ignore nulls over (order by a) from t
select sum(a) over (partition by b order by c nulls last rows between 1 preceding and current row) from t
select sum(a) over (distribute by b sort by c range unbounded preceding), rank() over w, max(a) over v from t window w as (order by a), v as w
select sum(a) over w from t order by a window w as (cluster by b) limit 1
select transform(a, x -> x + 1), aggregate(a, 0, (s, x) -> s + x), exists(a, x -> x), mask(a, lowerChar => 'x') from t
select extract(year from d), substring(a from 1 for 2), substr(a, 1), position('a' in b), overlay(a placing b from 1 for 2) from t
select trim(both 'x' from a), trim(leading from a), trim('x' from a), trim(from a), trim(a), left(a, 1) from t
select timestampadd(day, 1, d), datediff(hour, a, b), date_add(day, 1), current_date, current_timestamp() from t
select struct(a as x, b), (a, b as c), struct(), explode(m) as (k, v), explode(m) (k, v) from t
select :x, :y + 1 from t where a = :x limit :n
select ?, ? from t
select identifier('a.b'), identifier('abs')(1) from identifier('db' || '.t')
select /*+ broadcast(t), repartition(3) */ a /* b /* c */ d */ from t -- e
select (select max(a) from u), exists (select 1), (a, b) in (select 1, 2), ((select 1) + 1), ((select 1) union (select 2)) from t
select 1 select, 2 order, 3 limit, 4 union, 5 window, 6 as from, a offset, b left from t
select order, group, table, user, values, interval, case, end, date, first, not, limit from t
select interval - 1, (values), (table is null), (select), position(a, b) from t where offset is null and limit > 1
select * from order, group g, table as select, values
select 1 from
select distinct a from t, u join v on a = b left outer join w using (a, b) cross join x
select * from t natural full join u left semi join v on true anti join w on true right join x on true
select * from (t join u on true) x, ((select 1) a inner join (select 2) b), (v)
select * from t, lateral (select a) u left join lateral explode(a) v (x) on true
select * from t lateral view explode(a) x as y lateral view outer posexplode(b) z p, q where true
select * from t lateral view inline(a) x where true
select * from t pivot (sum(a) as s, max(a) for b in (1 as one, 2 two, 3))
select * from t pivot (sum(a) for (b, c) in ((1, 2) as x))
select * from t unpivot include nulls (v for k in (a as x, b)) u
select * from t unpivot ((v, w) for k in ((a, b) x, (c, d)))
select * from t tablesample (10 percent) repeatable (1) x, u tablesample (5 rows), v tablesample (bucket 1 out of 4)
select * from t version as of 1 x, u for timestamp as of '2020-01-01', delta.`/a/b` for system_version as of '3'
select * from t with ('a' = 'b', c.d 1) x
select * from range(1, 10) r (id), table_changes('t', 0)
select * from values (1, 'a'), (2, 'b') as t (a, b), u
values 1, 2 order by 1
table t
from t select a where b order by a
from t
with a as (select 1), b (x) as (select 2), c (select 3) select * from a
with recursive r (n) as (select 1 union all select n + 1 from r where n < 3) select * from r
select 1 union select 2 intersect all select 3 except distinct (select 4 limit 1) minus select 5 order by 1
select * except (select 1)
select a from t group by a, b with rollup having a > 1
select a from t group by a, b grouping sets ((a), (a, b), ())
select a from t group by a, rollup (b, (c, d)), cube (e), grouping sets (f, rollup (g), ())
select a from t group by all order by all desc limit all offset 2
select 1 having true
select a from t distribute by a sort by b desc
select a from t cluster by a limit 1 offset 2
insert into t values (1, default), (2, null)
insert into table db.t partition (a = 1, b) (c, d) select 1, 2
insert overwrite t by name (select 1 a)
insert into t replace where a = 1 table u
with u as (select 1) insert into t select * from u
update t x set a = 1, x.b.c = (select 1) where a > 0
update delta.`/a` set a = default
delete from t as x where a in (select 1)
with u as (select 1 a) merge into t using u on t.a = u.a when matched then delete
merge with schema evolution into t x using (select 1) y on true when matched and a then update set * when matched then update set a = 1 when not matched by target and b then insert * when not matched then insert (a) values (1) when not matched by source then delete
create table if not exists db.t (a int not null comment 'c', b char(2) default 'x', c long generated always as (a + 1)) using delta partitioned by (a) location '/x' comment 'y' tblproperties ('a' = 'b', c.d = 1, e true)
create or replace table t (a bigint generated by default as identity (start with -1 increment by 2)) using delta cluster by (a)
create external table t (a int) partitioned by (b string) stored as parquet location '/x'
create table t using csv options (header 'true', path = '/x')
create table t using hudi as select 1
replace table t using delta (select 1)
create table if not exists t like u using parquet location '/x'
create or replace table t shallow clone delta.`/x` version as of 1 tblproperties (a = 'b') location '/y'
create or replace global temp view v (a comment 'c', b) comment 'd' as select 1, 2
create view if not exists v tblproperties (a = 'b') as with t as (select 1) select * from t
create temporary view v (a int) using json options (path '/x')
create database if not exists d comment 'c' location '/x' with dbproperties (a = 'b')
drop schema if exists d cascade
drop table if exists t purge
drop view v
alter database d set dbproperties (a = 'b')
alter namespace d set location '/x'
alter view v as select 1
alter view v rename to w
alter view v set tblproperties (a = 'b')
alter view v unset tblproperties if exists (a)
alter table t rename to db.u
alter table t add columns (a int comment 'c' first, b.c string after d)
alter table t add column a int not null default 1, b int
alter table t rename column a.b to c
alter table t drop columns if exists (a, b.c)
alter table t drop column a
alter table t alter column a type bigint
alter table t alter a.b comment 'c', d first, e drop not null
alter table t alter column a set default 1
alter table t change column a drop default
alter table t change a a bigint comment 'c' after b
alter table t alter column a sync identity
alter table t replace columns (a int comment 'c', b string)
alter table t set tblproperties ('delta.appendOnly' = true)
alter table t unset tblproperties if exists ('a', b.c)
alter table t set location '/x'
alter table t add constraint c check (a > 0 and b in (1, 2))
alter table t drop constraint if exists c
alter table t add if not exists partition (a = 1) location '/x' partition (a = 2)
alter table t drop if exists partition (a = 1, b = 'x'), partition (a = 2) purge
alter table t cluster by (a, b.c)
alter table t cluster by none
alter table t drop feature 'deletionVectors' truncate history
alter table t recover partitions
comment on table t is 'c'
comment on database d is null
truncate table t partition (a = date '2020-01-01')
use d
use schema c.d
set catalog c
set
set -v
set a.b
set a.b = c d
set `a b` = `c;d`
set time zone 'UTC'
set time zone local
set time zone interval '5:30' hour to minute
reset
reset a.b
show databases like 'a*'
show tables in d 'a*'
show table extended from d like 'a'
show views from d
show catalogs
show current schema
show columns in t from d
show partitions t partition (a = 1)
show tblproperties t ('a')
show create table t
show user functions in d like 'a*'
show functions abs
describe t
desc table extended t a.b
describe formatted t partition (a = 1)
describe database extended d
describe query select 1
describe select 1
describe history '/x' limit 1
describe detail delta.`/x`
explain formatted select 1
explain delete from t
cache lazy table t options ('storageLevel' 'DISK_ONLY') as select 1
uncache table if exists t
clear cache
refresh table t
refresh '/x'
analyze table t partition (a) compute statistics for columns a, b
analyze tables in d compute statistics noscan
msck repair table t sync partitions
optimize '/x' where a = 1 zorder by (b, c.d)
optimize t full
vacuum t retain 1.5 hours dry run
vacuum '/x' lite
restore table t to version as of 1
restore t timestamp as of '2020-01-01'
convert to delta parquet.`/x` no statistics partitioned by (a int)
reorg table t where a = 1 apply (purge)
generate symlink_format_manifest for table t
call show_commits(table => 't', limit => 10)
update t set offset = 1, limit = 2, from = 3
create table t (from string, values array<int>, table string, check int, constraint int) using delta
create table t (values array<int>)
select * from t pivot (sum(a) for offset in (1)) where (table not in (1))
