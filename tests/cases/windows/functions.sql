create temp view w as select * from values
  (1, 1, 10, null, 1.50), (1, 2, 10, 'a', 2.25), (1, 3, 20, null, null), (1, 4, null, 'b', 4.00), (1, 5, 30, null, 0.01), (2, 6, 5, null, null)
  t(g, k, i, s, m);
select k, rank() over o, dense_rank() over o, percent_rank() over o, cume_dist() over o from w window o as (partition by g order by i);
--> k: int | RANK() OVER (PARTITION BY g ORDER BY i ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): int | DENSE_RANK() OVER (PARTITION BY g ORDER BY i ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): int | PERCENT_RANK() OVER (PARTITION BY g ORDER BY i ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): double | cume_dist() OVER (PARTITION BY g ORDER BY i ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): double
--> 1 | 2 | 2 | 0.25D | 0.6D
--> 2 | 2 | 2 | 0.25D | 0.6D
--> 3 | 4 | 3 | 0.75D | 0.8D
--> 4 | 1 | 1 | 0.0D | 0.2D
--> 5 | 5 | 4 | 1.0D | 1.0D
--> 6 | 1 | 1 | 0.0D | 1.0D
select k, row_number() over o, ntile(2) over o, ntile(10) over o, ntile() over o from w window o as (partition by g order by k desc);
--> k: int | row_number() OVER (PARTITION BY g ORDER BY k DESC NULLS LAST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): int | ntile(2) OVER (PARTITION BY g ORDER BY k DESC NULLS LAST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): int | ntile(10) OVER (PARTITION BY g ORDER BY k DESC NULLS LAST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): int | ntile(1) OVER (PARTITION BY g ORDER BY k DESC NULLS LAST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): int
--> 1 | 5 | 2 | 5 | 1
--> 2 | 4 | 2 | 4 | 1
--> 3 | 3 | 1 | 3 | 1
--> 4 | 2 | 1 | 2 | 1
--> 5 | 1 | 1 | 1 | 1
--> 6 | 1 | 1 | 1 | 1
select k, lag(i) over o, lead(i) over o, lag(i, 2, -1) over o, lead(i, -1, k) over o, lag(s, 0) over o from w window o as (partition by g order by k);
--> k: int | lag(i, 1, NULL) OVER (PARTITION BY g ORDER BY k ASC NULLS FIRST ROWS BETWEEN -1 FOLLOWING AND -1 FOLLOWING): int | lead(i, 1, NULL) OVER (PARTITION BY g ORDER BY k ASC NULLS FIRST ROWS BETWEEN 1 FOLLOWING AND 1 FOLLOWING): int | lag(i, 2, -1) OVER (PARTITION BY g ORDER BY k ASC NULLS FIRST ROWS BETWEEN -2 FOLLOWING AND -2 FOLLOWING): int | lead(i, -1, k) OVER (PARTITION BY g ORDER BY k ASC NULLS FIRST ROWS BETWEEN -1 FOLLOWING AND -1 FOLLOWING): int | lag(s, 0, NULL) OVER (PARTITION BY g ORDER BY k ASC NULLS FIRST ROWS BETWEEN 0 FOLLOWING AND 0 FOLLOWING): string
--> 1 | NULL | 10 | -1 | 1 | NULL
--> 2 | 10 | 20 | -1 | 10 | "a"
--> 3 | 10 | NULL | 10 | 10 | NULL
--> 4 | 20 | 30 | 10 | 20 | "b"
--> 5 | NULL | NULL | 20 | NULL | NULL
--> 6 | NULL | NULL | -1 | 6 | NULL
select k, lag(s) ignore nulls over o a, lead(s, 2, 'z') ignore nulls over o b, lag(s, 0) ignore nulls over o c, lag(m, 1, 0) over o d, lag(s, 1, 5) over o e from w window o as (order by k);
--> k: int | a: string | b: string | c: string | d: decimal(3,2) | e: string
--> 1 | NULL | "b" | NULL | 0.00 | "5"
--> 2 | NULL | "z" | "a" | 1.50 | NULL
--> 3 | "a" | "z" | NULL | 2.25 | "a"
--> 4 | "a" | "z" | "b" | NULL | NULL
--> 5 | "b" | "z" | NULL | 4.00 | "b"
--> 6 | "b" | "z" | NULL | 0.01 | NULL
select k, nth_value(s, 2) over o, nth_value(s, 2) ignore nulls over o from w window o as (order by k);
--> k: int | nth_value(s, 2) OVER (ORDER BY k ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): string | nth_value(s, 2) ignore nulls OVER (ORDER BY k ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): string
--> 1 | NULL | NULL
--> 2 | "a" | NULL
--> 3 | "a" | NULL
--> 4 | "a" | "b"
--> 5 | "a" | "b"
--> 6 | "a" | "b"
select k, first(s) over o a, first(s, true) over o b, last(s) over o c, last(s) ignore nulls over o d, any_value(s, true) over o e from w window o as (order by k rows between 2 preceding and current row);
--> k: int | a: string | b: string | c: string | d: string | e: string
--> 1 | NULL | NULL | NULL | NULL | NULL
--> 2 | NULL | "a" | "a" | "a" | "a"
--> 3 | NULL | "a" | NULL | "a" | "a"
--> 4 | "a" | "a" | "b" | "b" | "a"
--> 5 | NULL | "b" | NULL | "b" | "b"
--> 6 | "b" | "b" | NULL | "b" | "b"
select ntile(0) over (order by k) from w;
--> error: DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
select nth_value(s, 0) over (order by k) from w;
--> error: DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
select lag(s, k) over (order by k) from w;
--> error: DATATYPE_MISMATCH.NON_FOLDABLE_INPUT
select row_number(k) over (order by k) from w;
--> error: WRONG_NUM_ARGS.WITHOUT_SUGGESTION
select rank() ignore nulls over (order by k) from w;
--> error: INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX
-- ansi: both
select k, sum(i) over o a, sum(m) over o b, avg(i) over o c, avg(m) over o d, count(s) over o e, count(*) over o f, try_sum(i) over o h, sum(cast(m as decimal(38,2))) over o j, avg(cast(m as decimal(20,2))) over o l from w window o as (partition by g order by k rows between 1 following and 2 following);
--> k: int | a: bigint | b: decimal(13,2) | c: double | d: decimal(7,6) | e: bigint | f: bigint | h: bigint | j: decimal(38,2) | l: decimal(24,6)
--> 1 | 30 | 2.25 | 15.0D | 2.250000 | 1 | 2 | 30 | 2.25 | 2.250000
--> 2 | 20 | 4.00 | 20.0D | 4.000000 | 1 | 2 | 20 | 4.00 | 4.000000
--> 3 | 30 | 4.01 | 30.0D | 2.005000 | 1 | 2 | 30 | 4.01 | 2.005000
--> 4 | 30 | 0.01 | 30.0D | 0.010000 | 0 | 1 | 30 | 0.01 | 0.010000
--> 5 | NULL | NULL | NULL | NULL | 0 | 0 | NULL | NULL | NULL
--> 6 | NULL | NULL | NULL | NULL | 0 | 0 | NULL | NULL | NULL
-- ansi: on
select k, min(s) over o a, max(i) over o b, max_by(k, m) over o c, collect_list(s) over o d, sort_array(collect_set(i) over o) e, count_if(i > 10) over o f, bool_or(i > 20) over o h, bit_xor(k) over o j from w window o as (order by k);
--> k: int | a: string | b: int | c: int | d: array<string> | e: array<int> | f: bigint | h: boolean | j: int
--> 1 | NULL | 10 | 1 | [] | [10] | 0 | false | 1
--> 2 | "a" | 10 | 2 | ["a"] | [10] | 0 | false | 3
--> 3 | "a" | 20 | 2 | ["a"] | [10, 20] | 1 | false | 0
--> 4 | "a" | 20 | 4 | ["a", "b"] | [10, 20] | 1 | false | 4
--> 5 | "a" | 30 | 4 | ["a", "b"] | [10, 20, 30] | 2 | true | 1
--> 6 | "a" | 30 | 4 | ["a", "b"] | [5, 10, 20, 30] | 2 | true | 7
select k, stddev(i) over o a, round(skewness(k * k) over o, 9) b, corr(k, m) over o c, regr_count(k, i) over o d, median(i) over o e, percentile_approx(m, 0.5) over o f, mode(i) over o h, percentile_cont(0.2) within group (order by i desc) over o j, approx_count_distinct(i) over o l from w window o as (partition by g);
--> k: int | a: double | b: double | c: double | d: bigint | e: double | f: decimal(3,2) | h: int | j: double | l: bigint
--> 1 | 9.57427107756338D | 0.469298721D | -0.13535129432497134D | 4 | 15.0D | 1.50 | 10 | 24.0D | 3
--> 2 | 9.57427107756338D | 0.469298721D | -0.13535129432497134D | 4 | 15.0D | 1.50 | 10 | 24.0D | 3
--> 3 | 9.57427107756338D | 0.469298721D | -0.13535129432497134D | 4 | 15.0D | 1.50 | 10 | 24.0D | 3
--> 4 | 9.57427107756338D | 0.469298721D | -0.13535129432497134D | 4 | 15.0D | 1.50 | 10 | 24.0D | 3
--> 5 | 9.57427107756338D | 0.469298721D | -0.13535129432497134D | 4 | 15.0D | 1.50 | 10 | 24.0D | 3
--> 6 | NULL | NULL | NULL | 1 | 5.0D | NULL | 5 | 5.0D | 1
select k, listagg(s, ',') over (order by k) a from w;
--> k: int | a: string
--> 1 | NULL
--> 2 | "a"
--> 3 | "a"
--> 4 | "a,b"
--> 5 | "a,b"
--> 6 | "a,b"
select k, rank(i) over (order by s) r from w;
--> k: int | r: int
--> 1 | 1
--> 2 | 5
--> 3 | 1
--> 4 | 6
--> 5 | 1
--> 6 | 1
