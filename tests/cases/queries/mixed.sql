create temp view t as select * from values (1, 10, 'x'), (2, 20, 'y'), (2, 30, null), (null, 40, 'x') t(a, b, c);
create temp view u as select * from values (1, 'one'), (2, 'two'), (3, 'three'), (null, 'none') u(a, d);
select sum(b) as s, a, c, grouping(a) + grouping(c) as level, rank() over (partition by grouping(a) + grouping(c), case when grouping(c) = 0 then a end order by sum(b)) as r from t group by rollup(a, c) order by level desc, case when level = 0 then a end, r, s;
--> s: bigint | a: int | c: string | level: tinyint | r: int
--> 100 | NULL | NULL | 2 | 1
--> 10 | 1 | NULL | 1 | 1
--> 40 | NULL | NULL | 1 | 2
--> 50 | 2 | NULL | 1 | 3
--> 40 | NULL | "x" | 0 | 1
--> 10 | 1 | "x" | 0 | 1
--> 20 | 2 | "y" | 0 | 1
--> 30 | 2 | NULL | 0 | 2
select substr(c, 1, 1), sum(b) from t group by substr(c, 1, 1) order by substr(c, 1, 1);
--> substr(c, 1, 1): string | sum(b): bigint
--> NULL | 30
--> "x" | 50
--> "y" | 20
select c, sum(b) as s from t group by c order by s - count(*) desc;
--> c: string | s: bigint
--> "x" | 50
--> NULL | 30
--> "y" | 20
select a from t group by a having sum(b) > 10 order by a desc;
--> a: int
--> 2
--> NULL
-- gap: Spark refuses this, and Lochan gives the SQL standard's answer
select a, sum(b) from t group by a having count(*) > 0 order by sum(b) desc;
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
select count(*) from t where exists (select 1 from u where u.a = t.a) and (exists (select 1 from u where u.a = t.a + 2) or t.a in (select a from u where d = 'two'));
--> count(1): bigint
--> 3
select case when (select count(*) from t) > 2 then (select avg(b) from t) else (select max(b) from t) end as r;
--> r: double
--> 25.0D
select b, (select coalesce(sum(u.a), 0) from u where u.a = t.a) as s, (select avg(u.a) from u where u.a = t.a) as m, (select count(*) + 1 from u where u.a = t.a having count(*) = 0) as n from t;
--> b: int | s: bigint | m: double | n: bigint
--> 10 | 1 | 1.0D | NULL
--> 20 | 2 | 2.0D | NULL
--> 30 | 2 | 2.0D | NULL
--> 40 | 0 | NULL | 1
select b, (select collect_list(d) from u where u.a = t.a) as l from t;
--> b: int | l: array<string>
--> 10 | ["one"]
--> 20 | ["two"]
--> 30 | ["two"]
--> 40 | []
select b from t where b > (select sum(v.b) / 2 from t v where v.a = t.a);
--> b: int
--> 10
--> 30
select b, transform(array(1, 2), x -> x + m) as l from (select b, (select max(a) from u) as m from t);
--> b: int | l: array<int>
--> 10 | [4, 5]
--> 20 | [4, 5]
--> 30 | [4, 5]
--> 40 | [4, 5]
select cast((select max(cast(a as string)) from u) as int) as i, try_cast((select min(d) from u) as int) as j, (select max(a) from u) / (select min(a) from u) as q;
--> i: int | j: int | q: double
--> 3 | NULL | 3.0D
select try_cast(max(c) as int) as i, try_cast(lag(max(c)) over (order by a) as int) as j from t group by a;
--> i: int | j: int
--> NULL | NULL
--> NULL | NULL
--> NULL | NULL
select count(*) from (select distinct * from (select a from t) x join (select a from u) y on x.a = y.a);
--> count(1): bigint
--> 2
select count(*) from (select 1 from t union all select 2 from u) x, (select 1 from u limit 2) y;
--> count(1): bigint
--> 16
select count(*) from (select row_number() over (order by b) from t);
--> count(1): bigint
--> 4
select count(*) from (select explode(array(1, 2)) from t);
--> count(1): bigint
--> 8
select count(*) from (select max(a) from t);
--> count(1): bigint
--> 1
select x from (select null as x from t) group by x order by x;
--> x: void
--> NULL
select x.k, y.k from (select 1 as k) x left join (select 2 as k) y on x.k = y.k;
--> k: int | k: int
--> 1 | NULL
select k from (select * from t left join (select a, 'hit' as k from u where a = 1) using (a)) where k is null;
--> k: string
--> NULL
--> NULL
--> NULL
select * from (select a, b, row_number() over (partition by a order by b desc) as n from t) where n = 1 and b < 25;
--> a: int | b: int | n: int
--> 1 | 10 | 1
select * from (select * from t order by b limit 2) where b > 10;
--> a: int | b: int | c: string
--> 2 | 20 | "y"
select s, count(*) from values (1, struct(1, null)), (2, struct(1, null)), (3, null) v(id, s) group by s;
--> s: struct<col1:int,col2:void> | count(1): bigint
--> (1, NULL) | 2
--> NULL | 1
select x.id, y.id from values (1, array(1, null)), (2, null) x(id, k) join values (1, array(1, null)), (2, null) y(id, k) using (k);
--> id: int | id: int
--> 1 | 1
select id from values (1, array(1, null)), (2, array(2)) x(id, k) where k in (select array(1, null));
--> id: int
--> 1
select x, count(*) from values (0D), (-0D), (double('nan')), (double('nan')) v(x) group by x;
--> x: double | count(1): bigint
--> 0.0D | 2
--> NaN | 2
select x from values (-0D), (0D) v(x) union select -0D;
--> x: double
--> 0.0D
select distinct x from values (-0F), (-0F) v(x);
--> x: float
--> 0.0F
select x from values (-0D) v(x) group by rollup(x);
--> x: double
--> 0.0D
--> NULL
select x from values (-0D), (-0D) v(x) group by x;
--> x: double
--> 0.0D
select count(distinct a), count(distinct c), sum(distinct b) filter (where a = 2), avg(distinct a) from t;
--> count(DISTINCT a): bigint | count(DISTINCT c): bigint | sum(DISTINCT b) FILTER (WHERE (a = 2)): bigint | avg(DISTINCT a): double
--> 2 | 2 | 50 | 1.5D
select a, count(distinct c) from t group by cube(a) having count(*) > 1;
--> a: int | count(DISTINCT c): bigint
--> 2 | 1
--> NULL | 2
select * from t where b = 10 or 1 / (b - 10) > 0;
--> a: int | b: int | c: string
--> 1 | 10 | "x"
--> 2 | 20 | "y"
--> 2 | 30 | NULL
--> NULL | 40 | "x"
select c from t where c is not null and cast(if(c is null, 'bad', '1') as int) = 1;
--> c: string
--> "x"
--> "x"
--> "y"
select first(b), last(b) from (select * from t order by b desc);
--> first(b): int | last(b): int
--> 40 | 10
select `a b`, `x``y`, `é` from (select 1 as `a b`, 2 as `x``y`, 3 as `É`);
--> a b: int | x`y: int | é: int
--> 1 | 2 | 3
select `sum(b)` from (select sum(b) from t);
--> sum(b): bigint
--> 100
select `t`.`a`, `t.a` from (select a, b as `t.a` from t) t;
--> a: int | t.a: int
--> 1 | 10
--> 2 | 20
--> 2 | 30
--> NULL | 40
select t.t from (select named_struct('t', 1) as t) t;
--> t: struct<t:int>
--> (1)
select 1 as all from t order by all;
--> all: int
--> 1
--> 1
--> 1
--> 1
select a as b, b as a from t group by a, b order by a;
--> b: int | a: int
--> 1 | 10
--> 2 | 20
--> 2 | 30
--> NULL | 40
select sum(b) as s from t group by a having s = max(b) and max(b) > 10;
--> s: bigint
--> 40
select * from t x where x.b in (select max(b) from t group by a) order by b desc limit 2;
--> a: int | b: int | c: string
--> NULL | 40 | "x"
--> 2 | 30 | NULL
select * from t left anti join u on t.a = u.a or u.a is null;
--> a: int | b: int | c: string
-- gap: Spark refuses this, and Lochan gives the SQL standard's answer
select * from t right join u on t.a = u.a and t.b > (select min(b) from t v where v.a = u.a);
--> error: UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_SCALAR_SUBQUERY
select * from t full join u on t.a = u.a and t.b in (select b from t where c = 'x');
--> a: int | b: int | c: string | a: int | d: string
--> 1 | 10 | "x" | 1 | "one"
--> 2 | 20 | "y" | NULL | NULL
--> 2 | 30 | NULL | NULL | NULL
--> NULL | 40 | "x" | NULL | NULL
--> NULL | NULL | NULL | 2 | "two"
--> NULL | NULL | NULL | 3 | "three"
--> NULL | NULL | NULL | NULL | "none"
select * from t left semi join u on t.a = u.a and u.a in (select a from t where c = 'x');
--> a: int | b: int | c: string
--> 1 | 10 | "x"
with w as (select a, sum(b) as s from t group by a) select x.a, (select max(s) from w where w.a < x.a) as m from w x order by x.s;
--> a: int | m: bigint
--> 1 | NULL
--> NULL | NULL
--> 2 | 10
select b, (with w as (select max(d) as m from u where u.a = t.a) select max(x.m) from w x join w y on x.m = y.m) as m from t;
--> b: int | m: string
--> 10 | "one"
--> 20 | "two"
--> 30 | "two"
--> 40 | NULL
