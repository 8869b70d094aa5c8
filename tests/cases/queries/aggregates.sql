create temp view t as select * from values (1, 10, 'x'), (2, 20, 'y'), (2, 30, null), (null, 40, 'x') t(a, b, c);
create temp view u as select * from values (1, 'one'), (2, 'two'), (3, 'three'), (null, 'none') u(a, d);
select a, sum(b), sum(b + 1), max(c), count(*) filter (where b > 10), sum(distinct a) from t group by a;
--> a: int | sum(b): bigint | sum((b + 1)): bigint | max(c): string | count(1) FILTER (WHERE (b > 10)): bigint | sum(DISTINCT a): bigint
--> 1 | 10 | 11 | "x" | 0 | 1
--> 2 | 50 | 52 | "y" | 2 | 2
--> NULL | 40 | 41 | "x" | 1 | NULL
select a + 1, count(*) from t group by a + 1;
--> (a + 1): int | count(1): bigint
--> 2 | 1
--> 3 | 2
--> NULL | 1
select 1 + a, (a + 1) * 2 from t group by a + 1;
--> (1 + a): int | ((a + 1) * 2): int
--> 2 | 4
--> 3 | 6
--> NULL | NULL
select a + 1 as k, count(*) from t group by k;
--> k: int | count(1): bigint
--> 2 | 1
--> 3 | 2
--> NULL | 1
select b as a, count(*) from t group by a;
--> error: MISSING_AGGREGATION
select c, a, count(*) from t group by 2, 1;
--> c: string | a: int | count(1): bigint
--> "x" | 1 | 1
--> "x" | NULL | 1
--> "y" | 2 | 1
--> NULL | 2 | 1
select 7, 'k', count(*) from t group by 1, 2;
--> 7: int | k: string | count(1): bigint
--> 7 | "k" | 4
select 7 as k, count(*) from t where false group by k;
--> k: int | count(1): bigint
select count(*) from t where false group by 'k';
--> count(1): bigint
select count(*), sum(a) from t where false;
--> count(1): bigint | sum(a): bigint
--> 0 | NULL
select a from t group by 2;
--> error: GROUP_BY_POS_OUT_OF_RANGE
select sum(a) from t group by 1;
--> error: GROUP_BY_POS_AGGREGATE
select sum(a) as s from t group by s;
--> error: GROUP_BY_AGGREGATE
select a from t group by sum(a);
--> error: GROUP_BY_AGGREGATE
select a, c, sum(b) from t group by all;
--> a: int | c: string | sum(b): bigint
--> 1 | "x" | 10
--> 2 | "y" | 20
--> 2 | NULL | 30
--> NULL | "x" | 40
select sum(b) from t group by all;
--> sum(b): bigint
--> 100
select a + sum(b) from t group by all;
--> error: UNRESOLVED_ALL_IN_GROUP_BY
select a, a + sum(b) from t group by all;
--> a: int | (a + sum(b)): bigint
--> 1 | 11
--> 2 | 52
--> NULL | NULL
select a, b from t group by a;
--> error: MISSING_AGGREGATION
select a, sum(b) from t;
--> error: MISSING_GROUP_BY
select * from t group by a, b, c;
--> a: int | b: int | c: string
--> 1 | 10 | "x"
--> 2 | 20 | "y"
--> 2 | 30 | NULL
--> NULL | 40 | "x"
select sum(sum(a)) from t;
--> error: NESTED_AGGREGATE_FUNCTION
select sum(a) filter (where sum(a) > 1) from t;
--> error: INVALID_AGGREGATE_FILTER.CONTAINS_AGGREGATE
select sum(a) filter (where a) from t;
--> error: INVALID_AGGREGATE_FILTER.NOT_BOOLEAN
select a from t group by a, A, t.a;
--> a: int
--> 1
--> 2
--> NULL
select transform(array(a), x -> x + 1) as k from t group by transform(array(a), y -> y + 1);
--> k: array<int>
--> [2]
--> [3]
--> [NULL]
select s.p, count(*) from (select named_struct('p', a) as s from t) group by s.p;
--> p: int | count(1): bigint
--> 1 | 1
--> 2 | 2
--> NULL | 1
select s.p from (select named_struct('p', a) as s from t) group by s;
--> p: int
--> 1
--> 2
--> NULL
select count(*) from (select rand() as r from t group by r);
--> count(1): bigint
--> 4
select m, count(*) from (select map(1, a) as m from t) group by m;
--> m: map<int,int> | count(1): bigint
--> {1: 1} | 1
--> {1: 2} | 2
--> {1: NULL} | 1
select a from t group by a having sum(b) > 30;
--> a: int
--> 2
--> NULL
select a, sum(b) as s from t group by a having s > 30 and a is not null;
--> a: int | s: bigint
--> 2 | 50
select sum(b) as b from t group by a having sum(b) > 30;
--> b: bigint
--> 40
--> 50
select sum(b) as b from t group by a having b > 40;
--> b: bigint
--> 50
select sum(b) as a from t group by a having a > 1;
--> a: bigint
--> 50
select a + 1 as a from t group by a + 1 having a + 1 > 2;
--> a: int
--> 3
select a + 1 as a from t group by a + 1 having a > 2;
--> a: int
--> 3
select a from t group by a having b > 1;
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
select a from t group by a having nope > 1;
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
select a from t group by a having t.a = 1;
--> a: int
--> 1
select sum(b) from t having count(*) > 1;
--> sum(b): bigint
--> 100
select 1 from t having true;
--> 1: int
--> 1
select a from t having a > 1;
--> error: MISSING_GROUP_BY
select a, sum(b) as s, s + 1 as r from t group by a having r > 11;
--> a: int | s: bigint | r: bigint
--> 2 | 50 | 51
--> NULL | 40 | 41
select a as k, sum(k) from t group by a;
--> error: UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_AGGREGATE_FUNC
select a as k, k + 1 as j from t group by j;
--> error: UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_GROUP_BY
select a from t group by a having sum(b) > (select min(b) from t);
--> a: int
--> 2
--> NULL
select a from t group by a having exists (select 1 from u where u.a = t.a);
--> a: int
--> 1
--> 2
select a from t group by a having exists (select 1 from u where u.a * 10 = sum(t.b));
--> a: int
--> 1
-- gap: Spark refuses this, and Lochan gives the SQL standard's answer
select a, (select max(d) from u where u.a = t.a) as m from t group by a;
--> error: SCALAR_SUBQUERY_IS_IN_GROUP_BY_OR_AGGREGATE_FUNCTION
select sum((select max(a) from u)) from t;
--> sum(scalarsubquery()): bigint
--> 12
select a from t group by a order by sum(b) desc;
--> a: int
--> 2
--> NULL
--> 1
select count(*) from t group by a order by a desc;
--> count(1): bigint
--> 2
--> 1
--> 1
select a, sum(b) from t group by a order by sum(b), t.a;
--> a: int | sum(b): bigint
--> 1 | 10
--> NULL | 40
--> 2 | 50
select a + 1 from t group by a + 1 order by a + 1 desc;
--> (a + 1): int
--> 3
--> 2
--> NULL
-- gap: Spark refuses this, and Lochan gives the SQL standard's answer
select a from t group by a having count(*) < 2 order by max(b) desc limit 1;
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
select a from t group by a order by b;
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
select sum(b) from t order by max(b);
--> sum(b): bigint
--> 100
select a from t order by sum(b);
--> error: UNSUPPORTED_EXPR_FOR_OPERATOR
select a, c, sum(b), grouping(a), grouping(c), grouping_id() from t group by rollup(a, c);
--> a: int | c: string | sum(b): bigint | grouping(a): tinyint | grouping(c): tinyint | grouping_id(): bigint
--> 1 | "x" | 10 | 0 | 0 | 0
--> 1 | NULL | 10 | 0 | 1 | 1
--> 2 | "y" | 20 | 0 | 0 | 0
--> 2 | NULL | 30 | 0 | 0 | 0
--> 2 | NULL | 50 | 0 | 1 | 1
--> NULL | "x" | 40 | 0 | 0 | 0
--> NULL | NULL | 100 | 1 | 1 | 3
--> NULL | NULL | 40 | 0 | 1 | 1
select a, c, count(*), grouping_id(a, c), grouping__id from t group by cube(a, c);
--> a: int | c: string | count(1): bigint | grouping_id(a, c): bigint | grouping__id: bigint
--> 1 | "x" | 1 | 0 | 0
--> 1 | NULL | 1 | 1 | 1
--> 2 | "y" | 1 | 0 | 0
--> 2 | NULL | 1 | 0 | 0
--> 2 | NULL | 2 | 1 | 1
--> NULL | "x" | 1 | 0 | 0
--> NULL | "x" | 2 | 2 | 2
--> NULL | "y" | 1 | 2 | 2
--> NULL | NULL | 1 | 1 | 1
--> NULL | NULL | 1 | 2 | 2
--> NULL | NULL | 4 | 3 | 3
select a, c, sum(a) from t group by grouping sets ((a), (c), (), (a));
--> a: int | c: string | sum(a): bigint
--> 1 | NULL | 1
--> 1 | NULL | 1
--> 2 | NULL | 4
--> 2 | NULL | 4
--> NULL | "x" | 1
--> NULL | "y" | 2
--> NULL | NULL | 2
--> NULL | NULL | 5
--> NULL | NULL | NULL
--> NULL | NULL | NULL
select a, c, count(*) from t group by a, rollup(c);
--> a: int | c: string | count(1): bigint
--> 1 | "x" | 1
--> 1 | NULL | 1
--> 2 | "y" | 1
--> 2 | NULL | 1
--> 2 | NULL | 2
--> NULL | "x" | 1
--> NULL | NULL | 1
select a, count(*) from t group by a with rollup having grouping(a) = 1;
--> a: int | count(1): bigint
--> NULL | 4
select a, count(*) from t group by rollup(a) order by grouping(a), a desc;
--> a: int | count(1): bigint
--> 2 | 2
--> 1 | 1
--> NULL | 1
--> NULL | 4
select a + 1 as k, count(*) from t group by rollup(k);
--> k: int | count(1): bigint
--> 2 | 1
--> 3 | 2
--> NULL | 1
--> NULL | 4
select b, b + 1, b is null, coalesce(b, 0), concat(b, 'x'), array(b), b in (10, 20), count(b) from t group by rollup(b);
--> b: int | (b + 1): int | (b IS NULL): boolean | coalesce(b, 0): int | concat(b, x): string | array(b): array<int> | (b IN (10, 20)): boolean | count(b): bigint
--> 10 | 11 | false | 10 | "10x" | [10] | true | 1
--> 20 | 21 | false | 20 | "20x" | [20] | true | 1
--> 30 | 31 | false | 30 | "30x" | [30] | false | 1
--> 40 | 41 | false | 40 | "40x" | [40] | false | 1
--> NULL | NULL | true | 0 | NULL | [NULL] | NULL | 4
select count(*) from t where false group by rollup(a);
--> count(1): bigint
select count(*) from t where false group by grouping sets (());
--> count(1): bigint
select 'k' as k, count(*) from t group by rollup(k);
--> k: string | count(1): bigint
--> "k" | 4
--> NULL | 4
select a, count(*) from t group by cube(a, a);
--> a: int | count(1): bigint
--> 1 | 1
--> 1 | 1
--> 1 | 1
--> 2 | 2
--> 2 | 2
--> 2 | 2
--> NULL | 1
--> NULL | 1
--> NULL | 1
--> NULL | 4
select grouping(a) from t group by a;
--> error: UNSUPPORTED_GROUPING_EXPRESSION
select grouping(b) from t group by rollup(a);
--> error: GROUPING_COLUMN_MISMATCH
select grouping_id(c, a) from t group by rollup(a, c);
--> error: GROUPING_ID_COLUMN_MISMATCH
select grouping(a) from t;
--> error: UNSUPPORTED_GROUPING_EXPRESSION
select a, c, grouping_id() from t group by a, c grouping sets ((c));
--> a: int | c: string | grouping_id(): bigint
--> NULL | "x" | 2
--> NULL | "y" | 2
--> NULL | NULL | 2
select coalesce(b, 0) as k, concat(coalesce(b, 0), 'x') as l, coalesce(coalesce(b, 0), -1) as m from t group by rollup(coalesce(b, 0));
--> k: int | l: string | m: int
--> 10 | "10x" | 10
--> 20 | "20x" | 20
--> 30 | "30x" | 30
--> 40 | "40x" | 40
--> NULL | NULL | -1
select distinct a from t;
--> a: int
--> 1
--> 2
--> NULL
select distinct a + 1 as k, count(*) from t group by a, b;
--> k: int | count(1): bigint
--> 2 | 1
--> 3 | 1
--> NULL | 1
select distinct map(1, a) from t;
--> error: UNSUPPORTED_FEATURE.SET_OPERATION_ON_MAP_TYPE
select listagg(c) within group (order by b desc), percentile_cont(0.5) within group (order by b), percentile_disc(0.5) within group (order by b desc), mode() within group (order by a) from t;
--> listagg(c, NULL) WITHIN GROUP (ORDER BY b DESC NULLS LAST): string | percentile_cont(0.5) WITHIN GROUP (ORDER BY b): double | percentile_disc(0.5) WITHIN GROUP (ORDER BY b DESC): double | mode() WITHIN GROUP (ORDER BY a DESC): int
--> "xyx" | 25.0D | 30.0D | 2
