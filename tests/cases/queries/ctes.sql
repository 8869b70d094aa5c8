create temp view t as select * from values (1, 10, 'x'), (2, 20, 'y'), (2, 30, null), (null, 40, 'x') t(a, b, c);
create temp view u as select * from values (1, 'one'), (2, 'two'), (3, 'three'), (null, 'none') u(a, d);
with w as (select a from t) select * from w;
--> a: int
--> 1
--> 2
--> 2
--> NULL
with w(x) as (select a from t), v as (select x + 1 as y from W) select w.x, y from w join v on x = y;
--> x: int | y: int
--> 2 | 2
--> 2 | 2
with t as (select a + 1 as a from t) select * from t;
--> a: int
--> 2
--> 3
--> 3
--> NULL
with w as (select 1 as x) select * from (with w as (select 2 as x) select * from w), w;
--> x: int | x: int
--> 2 | 1
with w as (select 1 as x) select (select x from w) as y from w where x in (select x from w);
--> y: int
--> 1
with w as (select nope) select 1;
--> error: UNRESOLVED_COLUMN.WITHOUT_SUGGESTION
with w as (select * from v), v as (select 1) select * from w;
--> error: TABLE_OR_VIEW_NOT_FOUND
with w(x, y) as (select 1) select * from w;
--> error: ASSIGNMENT_ARITY_MISMATCH
with w as (select id, rand() as r from range(50)) select count(*) from w x join w y on x.id = y.id and x.r = y.r;
--> count(1): bigint
--> 50
with w as (select b from t order by b limit 2) select * from w union all select * from w;
--> b: int
--> 10
--> 10
--> 20
--> 20
with w as (select a, sum(b) as s from t group by a) select * from w where s = (select max(s) from w);
--> a: int | s: bigint
--> 2 | 50
with w as (select * from t) select b from w x where exists (select 1 from w where w.a = x.a and w.b > x.b);
--> b: int
--> 20
with w as (select * from t) select c from w order by b;
--> c: string
--> "x"
--> "y"
--> NULL
--> "x"
with w as (select b from t limit 9) select * from w x join w y using (b) order by y.b;
--> b: int
--> 10
--> 20
--> 30
--> 40
create temp view reads_t as select a from t;
with t as (select 9 as a) select * from reads_t;
--> a: int
--> 1
--> 2
--> 2
--> NULL
create temp view named(p, q) as select a, b from t;
select named.p, q from named;
--> p: int | q: int
--> 1 | 10
--> 2 | 20
--> 2 | 30
--> NULL | 40
with recursive r(n) as (select 1 union all select n + 1 from r where n < 5) select * from r;
--> n: int
--> 1
--> 2
--> 3
--> 4
--> 5
with recursive r as (select 1 as n, 'a' as s union all select n + 1, s || d from r join u on n = u.a) select * from r x join r y using (n);
--> n: int | s: string | s: string
--> 1 | "a" | "a"
--> 2 | "aone" | "aone"
--> 3 | "aonetwo" | "aonetwo"
--> 4 | "aonetwothree" | "aonetwothree"
with recursive r as (select 1 as n union all select 2) select * from r;
--> n: int
--> 1
--> 2
with recursive r(n) as (select 1 union all select n + 1 from r) select max(n) from r;
--> error: RECURSION_LEVEL_LIMIT_EXCEEDED
with recursive r(n) as (select 1 union all select n + 1 from r where n < 99) select max(n) from r;
--> max(n): int
--> 99
with recursive r(n) as (select 1 union all select n + 1 from r where n < 100) select max(n) from r;
--> max(n): int
--> 100
with recursive r(n) as (select 1 union all select n + 1 from r where n < 101) select max(n) from r;
--> error: RECURSION_LEVEL_LIMIT_EXCEEDED
with recursive r(n) as (select 1 union all select n + 1 from r) select * from r limit 3;
--> n: int
--> 1
--> 2
--> 3
with recursive r(n) as (select 1 union select n + 1 from r where n < 3) select * from r;
--> error: UNION_NOT_SUPPORTED_IN_RECURSIVE_CTE
with recursive r(n) as (select 1 union all select n + 1L from r where n < 3) select * from r;
--> error: CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE
with recursive r(n) as (select 1 union all select x.n + 1 from r x, r y where x.n < 3) select * from r;
--> n: int
--> 1
--> 2
--> 3
