create temp view t as select * from values (1, 10, 'x'), (2, 20, 'y'), (2, 30, null), (null, 40, 'x') t(a, b, c);
create temp view u as select * from values (1, 'one'), (2, 'two'), (3, 'three'), (null, 'none') u(a, d);
select b, row_number() over (order by b), rank() over (partition by c order by a desc), sum(b) over (), sum(b) over (order by a) from t;
--> b: int | row_number() OVER (ORDER BY b ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): int | RANK() OVER (PARTITION BY c ORDER BY a DESC NULLS LAST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): int | sum(b) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING): bigint | sum(b) OVER (ORDER BY a ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): bigint
--> 10 | 1 | 1 | 100 | 50
--> 20 | 2 | 1 | 100 | 100
--> 30 | 3 | 1 | 100 | 100
--> 40 | 4 | 2 | 100 | 40
select b, lag(b) over (order by b), lead(b, 2, 0) over (order by b), cume_dist() over (order by b), ntile(2) over (order by b), nth_value(b, 2) over (order by b) from t;
--> b: int | lag(b, 1, NULL) OVER (ORDER BY b ASC NULLS FIRST ROWS BETWEEN -1 FOLLOWING AND -1 FOLLOWING): int | lead(b, 2, 0) OVER (ORDER BY b ASC NULLS FIRST ROWS BETWEEN 2 FOLLOWING AND 2 FOLLOWING): int | cume_dist() OVER (ORDER BY b ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): double | ntile(2) OVER (ORDER BY b ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): int | nth_value(b, 2) OVER (ORDER BY b ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): int
--> 10 | NULL | 30 | 0.25D | 1 | NULL
--> 20 | 10 | 40 | 0.5D | 1 | 20
--> 30 | 20 | 0 | 0.75D | 2 | 20
--> 40 | 30 | 0 | 1.0D | 2 | 20
select b, sum(b) over (order by b rows between 1 preceding and 1 following), sum(b) over (order by b rows 2 preceding), count(*) over (order by b rows between current row and unbounded following) from t;
--> b: int | sum(b) OVER (ORDER BY b ASC NULLS FIRST ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING): bigint | sum(b) OVER (ORDER BY b ASC NULLS FIRST ROWS BETWEEN 2 PRECEDING AND CURRENT ROW): bigint | count(1) OVER (ORDER BY b ASC NULLS FIRST ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING): bigint
--> 10 | 30 | 10 | 4
--> 20 | 60 | 30 | 3
--> 30 | 90 | 60 | 2
--> 40 | 70 | 90 | 1
select b, sum(b) over (order by b range between 10 preceding and current row), sum(b) over (order by a desc range between 1 preceding and 1 preceding) from t;
--> b: int | sum(b) OVER (ORDER BY b ASC NULLS FIRST RANGE BETWEEN 10 PRECEDING AND CURRENT ROW): bigint | sum(b) OVER (ORDER BY a DESC NULLS LAST RANGE BETWEEN 1 PRECEDING AND 1 PRECEDING): bigint
--> 10 | 10 | 50
--> 20 | 30 | NULL
--> 30 | 50 | NULL
--> 40 | 70 | 40
select b, sum(b) over (order by b rows between -1 following and -1 preceding) as s from t;
--> b: int | s: bigint
--> 10 | 30
--> 20 | 60
--> 30 | 90
--> 40 | 70
select b, sum(b) over (order by b rows between 2 following and 3 following) as s, sum(b) over (order by a nulls last range between current row and 1 following) as r from t;
--> b: int | s: bigint | r: bigint
--> 10 | 70 | 60
--> 20 | 40 | 50
--> 30 | NULL | 50
--> 40 | NULL | 40
select x, count(*) over (order by x range between 0.5 preceding and 0.5 following) as n from values (1.0), (1.5), (2.2) v(x);
--> x: decimal(2,1) | n: bigint
--> 1.0 | 2
--> 1.5 | 2
--> 2.2 | 1
select x, count(*) over (order by x range between 1 preceding and 1 following) as n from values (1D), (1.5D), (double('nan')), (double('inf')), (null) v(x);
--> x: double | n: bigint
--> 1.0D | 2
--> 1.5D | 2
--> Infinity | 1
--> NULL | 1
--> NaN | 1
select x, count(*) over (order by x range between 1 preceding and current row) as n, count(*) over (order by x range between interval 1 month preceding and current row) as m, count(*) over (order by x range between interval 1 day preceding and current row) as d from values (date '2020-01-31'), (date '2020-02-01'), (date '2020-03-01') v(x);
--> x: date | n: bigint | m: bigint | d: bigint
--> 2020-01-31 | 1 | 1 | 1
--> 2020-02-01 | 2 | 2 | 2
--> 2020-03-01 | 1 | 2 | 1
select x, count(*) over (order by x range between interval 1 hour preceding and current row) as n, count(*) over (order by x range between current row and interval 1 day following) as d from values (timestamp '2020-01-01 00:00:00'), (timestamp '2020-01-01 01:00:00'), (timestamp '2020-01-02 00:30:00') v(x);
--> x: timestamp | n: bigint | d: bigint
--> 2020-01-01T00:00:00Z | 1 | 2
--> 2020-01-01T01:00:00Z | 2 | 2
--> 2020-01-02T00:30:00Z | 1 | 1
select sum(b) over (order by c range between 1 preceding and current row) from t;
--> error: DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE
select sum(b) over (order by a, b range between 1 preceding and current row) from t;
--> error: DATATYPE_MISMATCH.RANGE_FRAME_MULTI_ORDER
select sum(b) over (range between 1 preceding and current row) from t;
--> error: DATATYPE_MISMATCH.RANGE_FRAME_WITHOUT_ORDER
select sum(b) over (order by b rows between 1 following and 1 preceding) from t;
--> error: DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON
select sum(b) over (order by b rows between 2 following and 1 following) from t;
--> error: DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON
select sum(b) over (order by b rows between 1 following and current row) from t;
--> sum(b) OVER (ORDER BY b ASC NULLS FIRST ROWS BETWEEN 1 FOLLOWING AND CURRENT ROW): bigint
--> NULL
--> NULL
--> NULL
--> NULL
select row_number() over () from t;
--> error: _LEGACY_ERROR_TEMP_1037
select b, count(*) over (order by b range between current row and 1 preceding) as n from t;
--> b: int | n: bigint
--> 10 | 0
--> 20 | 0
--> 30 | 0
--> 40 | 0
select row_number() from t;
--> error: WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE
select row_number() over (order by b rows between 1 preceding and current row) from t;
--> error: _LEGACY_ERROR_TEMP_1036
select row_number() over (order by b rows between unbounded preceding and current row) as n from t;
--> n: int
--> 1
--> 2
--> 3
--> 4
select upper(c) over () from t;
--> error: UNSUPPORTED_EXPR_FOR_WINDOW
select count(distinct a) over () from t;
--> error: DISTINCT_WINDOW_FUNCTION_UNSUPPORTED
-- gap: Spark refuses this, and Lochan gives the SQL standard's answer
select b, sum(b) filter (where a = 2) over (order by b) as s from t;
--> error: _LEGACY_ERROR_TEMP_1030
select b, avg(b) over w as x, size(collect_set(a) over w) as y, last(c) ignore nulls over w as z, first(a, true) over w as f from t window w as (order by b desc);
--> b: int | x: double | y: int | z: string | f: int
--> 10 | 25.0D | 2 | "x" | 2
--> 20 | 30.0D | 1 | "y" | 2
--> 30 | 35.0D | 1 | "x" | 2
--> 40 | 40.0D | 0 | "x" | NULL
select a, sum(sum(b)) over (order by a) as s, rank() over (order by sum(b) desc) as r, sum(b) / sum(sum(b)) over () as part, lag(max(b), 1, min(b)) over (order by a) as l from t group by a;
--> a: int | s: bigint | r: int | part: double | l: int
--> 1 | 50 | 3 | 0.1D | 40
--> 2 | 100 | 1 | 0.5D | 10
--> NULL | 40 | 2 | 0.4D | 40
select a, count(*) over () as n from t group by a having sum(b) > 10;
--> a: int | n: bigint
--> 2 | 2
--> NULL | 2
select a, sum(b) over () from t group by a;
--> error: MISSING_AGGREGATION
select sum(count(*)) over () as n from t;
--> n: bigint
--> 4
select sum(row_number() over (order by b)) from t;
--> error: _LEGACY_ERROR_TEMP_1031
select sum(row_number() over (order by b)) over () as s from t;
--> s: bigint
--> 10
--> 10
--> 10
--> 10
select a from t group by a having rank() over (order by a) = 1;
--> error: _LEGACY_ERROR_TEMP_1034
select a, rank() over (partition by grouping(a) order by sum(b)) as r from t group by rollup(a);
--> a: int | r: int
--> 1 | 1
--> 2 | 3
--> NULL | 1
--> NULL | 2
select row_number() over (order by b) as n, n + 1 as m from t;
--> n: int | m: int
--> 1 | 2
--> 2 | 3
--> 3 | 4
--> 4 | 5
-- gap: Spark refuses this, and Lochan gives the SQL standard's answer
select b + 1 as x, sum(x) over () as s from t;
--> error: UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_WINDOW
select distinct c, count(*) over (partition by c) as n from t;
--> c: string | n: bigint
--> "x" | 2
--> "y" | 1
--> NULL | 1
select row_number() over (order by 1) as n, count(*) over (partition by 1) as m from t;
--> n: int | m: bigint
--> 1 | 4
--> 2 | 4
--> 3 | 4
--> 4 | 4
select x, rank() over (order by x) as r from values (array(1, null)), (array(1, 2)) v(x);
--> x: array<int> | r: int
--> [1, 2] | 2
--> [1, NULL] | 1
