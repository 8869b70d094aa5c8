create temp view t as select * from values (1, 10, 'x'), (2, 20, 'y'), (2, 30, null), (null, 40, 'x') t(a, b, c);
create temp view u as select * from values (1, 'one'), (2, 'two'), (3, 'three'), (null, 'none') u(a, d);
select (select max(a) from u), (select a from u where false), exists (select 1 from u), 1 in (select a from u);
--> scalarsubquery(): int | scalarsubquery(): int | exists(): boolean | (1 IN (listquery())): boolean
--> 3 | NULL | true | true
select b, (select max(d) from u where u.a = t.a) from t;
--> b: int | scalarsubquery(a): string
--> 10 | "one"
--> 20 | "two"
--> 30 | "two"
--> 40 | NULL
select b, (select count(*) from u where u.a = t.a) as n from t;
--> b: int | n: bigint
--> 10 | 1
--> 20 | 1
--> 30 | 1
--> 40 | 0
select b, (select d from u where u.a = t.a) as d from t;
--> b: int | d: string
--> 10 | "one"
--> 20 | "two"
--> 30 | "two"
--> 40 | NULL
select b, (select d from u where u.a >= t.a order by d limit 1) as d from t;
--> b: int | d: string
--> 10 | "one"
--> 20 | "three"
--> 30 | "three"
--> 40 | NULL
select (select a from u);
--> error: SCALAR_SUBQUERY_TOO_MANY_ROWS
select d, a not in (select a from t) as r, a in (select a from t) as s, not (a in (select a from t) or false) as n from u;
--> d: string | r: boolean | s: boolean | n: boolean
--> "none" | false | false | false
--> "one" | false | true | false
--> "three" | false | false | false
--> "two" | false | true | false
select b from t where (a, c) in (select a, 'y' from u where u.a <= t.b / 10);
--> b: int
--> 20
select (select a, d from u);
--> error: INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN
select b from t where b > (select avg(b) from t);
--> b: int
--> 30
--> 40
select b from t x where b = (select max(b) from t where a = x.a);
--> b: int
--> 10
--> 30
select b from t where exists (select * from u where u.a = t.a);
--> b: int
--> 10
--> 20
--> 30
select b from t where not exists (select * from u where u.a = t.a) or b = 10;
--> b: int
--> 10
--> 40
select b from t where exists (select 1 from u where d = 'two' and b > 10);
--> b: int
--> 20
--> 30
--> 40
select b from t where a in (select a from u);
--> b: int
--> 10
--> 20
--> 30
select d from u where a not in (select a from t);
--> d: string
select d from u where a not in (select a from t where a is not null);
--> d: string
--> "three"
select d from u where a not in (select a from t where false);
--> d: string
--> "none"
--> "one"
--> "three"
--> "two"
select d, a in (select a from t where a > 1) as r from u;
--> d: string | r: boolean
--> "none" | false
--> "one" | false
--> "three" | false
--> "two" | true
select d from u where a in (select t.a from t where t.b > u.a * 10);
--> d: string
--> "two"
select d from u where a not in (select t.a from t where t.b < u.a * 15);
--> d: string
--> "none"
select b from t where (a, b) in (select a, a * 10 from u);
--> b: int
--> 10
--> 20
select b from t where (a, c) not in (select a, 'x' from u where a = 1);
--> b: int
--> 20
--> 30
select b from t where (a, c) not in (select 2, 'y');
--> b: int
--> 10
--> 40
select b from t where (a, c) not in (select cast(null as int), 'y');
--> b: int
--> 10
--> 40
select b from t where (a, c) not in (select a, 'y' from u where u.a < t.b / 10);
--> b: int
--> 10
--> 20
--> 40
select b from t where struct(a, b) in (select 1, 10);
--> b: int
--> 10
select b from t where a in (select 1.0);
--> b: int
--> 10
select b from t where a in (select a, d from u);
--> error: DATATYPE_MISMATCH.IN_SUBQUERY_LENGTH_MISMATCH
select b from t where a in (select array(1));
--> error: DATATYPE_MISMATCH.IN_SUBQUERY_DATA_TYPE_MISMATCH
select b from t where a in (select a from u union all select 7);
--> b: int
--> 10
--> 20
--> 30
select b from t where a in (with w as (select a from u where a > 1) select * from w);
--> b: int
--> 20
--> 30
select b, (select a + b) as s from t;
--> b: int | s: int
--> 10 | 11
--> 20 | 22
--> 30 | 32
--> 40 | NULL
-- gap: Spark refuses this, and Lochan gives the SQL standard's answer
select b, (select sum(u.a) + t.b from u) as s from t;
--> error: UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.CORRELATED_REFERENCE
select (select max(t.a) from u) from t;
--> error: UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.CORRELATED_REFERENCE
select d from u where not (a in (select a from t) or d = 'one');
--> d: string
select d from u where not (d = 'two' or not (a in (select a from t)));
--> d: string
--> "one"
select transform(array(1), x -> (select 1));
--> error: UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.HIGHER_ORDER_FUNCTION
select coalesce((select max(d) from u where u.a = t.a), 'no') || 'x' as r from t;
--> r: string
--> "nox"
--> "onex"
--> "twox"
--> "twox"
select sum(b) over (order by (select 1), b) as s from t;
--> s: bigint
--> 10
--> 100
--> 30
--> 60
