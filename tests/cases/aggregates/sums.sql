create temp view n as select * from values
  (1, 1Y, 10, 100L, 1.5F, 0.1D, 1.25BD, '1'), (1, 127Y, 2147483647, -7L, 0.1F, 2.5D, -3.10BD, '2.5'),
  (1, 127Y, 2147483647, -7L, null, 2.5D, 7.01BD, null), (2, null, null, null, null, null, null, null)
  t(g, b, i, l, f, d, m, s);
create temp view big as select g, l, cast(m as decimal(38,0)) m from values
  (1, 9223372036854775807L, repeat('9', 38)), (1, 2L, '5'), (2, 1L, repeat('9', 37)), (2, 2L, '-4'), (3, null, null)
  t(g, l, m);
-- ansi: both
select g, sum(b), sum(i), sum(l), sum(f), sum(d), sum(m), sum(s), sum(null) from n group by g;
--> g: int | sum(b): bigint | sum(i): bigint | sum(l): bigint | sum(f): double | sum(d): double | sum(m): decimal(13,2) | sum(s): double | sum(NULL): double
--> 1 | 255 | 4294967304 | 86 | 1.6000000014901161D | 5.1D | 5.16 | 3.5D | NULL
--> 2 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select g, avg(b), avg(i), mean(l), avg(f), avg(d), avg(m), avg(s), avg(null) from n group by g;
--> g: int | avg(b): double | avg(i): double | mean(l): double | avg(f): double | avg(d): double | avg(m): decimal(7,6) | avg(s): double | avg(NULL): double
--> 1 | 85.0D | 1431655768.0D | 28.666666666666668D | 0.8000000007450581D | 1.7D | 1.720000 | 1.75D | NULL
--> 2 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select sum(i), avg(m), try_sum(m), try_avg(i) from n where g > 5;
--> sum(i): bigint | avg(m): decimal(7,6) | try_sum(m): decimal(13,2) | try_avg(i): double
--> NULL | NULL | NULL | NULL
select sum(distinct i), avg(distinct l), avg(distinct m), sum(m) filter (where m > 0), avg(m) filter (where m > 0) from n;
--> sum(DISTINCT i): bigint | avg(DISTINCT l): double | avg(DISTINCT m): decimal(7,6) | sum(m) FILTER (WHERE (m > 0)): decimal(13,2) | avg(m) FILTER (WHERE (m > 0)): decimal(7,6)
--> 2147483657 | 46.5D | 1.720000 | 8.26 | 4.130000
select g, avg(cast(m as decimal(15,2))), avg(cast(m as decimal(38,18))), avg(cast(m as decimal(30,2))), sum(cast(m as decimal(38,18))), sum(cast(m as decimal(28,2))) from n group by g;
--> g: int | avg(CAST(m AS DECIMAL(15,2))): decimal(19,6) | avg(CAST(m AS DECIMAL(38,18))): decimal(38,22) | avg(CAST(m AS DECIMAL(30,2))): decimal(34,6) | sum(CAST(m AS DECIMAL(38,18))): decimal(38,18) | sum(CAST(m AS DECIMAL(28,2))): decimal(38,2)
--> 1 | 1.720000 | 1.7200000000000000000000 | 1.720000 | 5.160000000000000000 | 5.16
--> 2 | NULL | NULL | NULL | NULL | NULL
-- Ties in the last digit of an average.
select id % 12 g, avg(cast(if(id < 12, id * 2.02 - 7.01, 0) as decimal(7,2))) a, avg(cast(if(id < 12, id * 2.02 - 7.01, 0) as decimal(15,2))) b from range(384) group by 1;
--> g: bigint | a: decimal(11,6) | b: decimal(19,6)
--> 0 | -0.219063 | -0.219063
--> 1 | -0.155938 | -0.155938
--> 10 | 0.412188 | 0.412188
--> 11 | 0.475313 | 0.475313
--> 2 | -0.092813 | -0.092813
--> 3 | -0.029688 | -0.029688
--> 4 | 0.033438 | 0.033438
--> 5 | 0.096563 | 0.096563
--> 6 | 0.159688 | 0.159688
--> 7 | 0.222813 | 0.222813
--> 8 | 0.285938 | 0.285938
--> 9 | 0.349063 | 0.349063
select sum(l) from big where g = 1;
--> error: ARITHMETIC_OVERFLOW
--> with ANSI off:
--> sum(l): bigint
--> -9223372036854775807
select sum(m) from big where g = 1;
--> error: NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION
--> with ANSI off:
--> sum(m): decimal(38,0)
--> NULL
select avg(m) from big where g = 2;
--> error: NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION
--> with ANSI off:
--> avg(m): decimal(38,4)
--> NULL
select sum(m), sum(distinct m), sum(m) filter (where l = 2) from big where g = 2;
--> sum(m): decimal(38,0) | sum(DISTINCT m): decimal(38,0) | sum(m) FILTER (WHERE (l = 2)): decimal(38,0)
--> 9999999999999999999999999999999999995 | 9999999999999999999999999999999999995 | -4
select g, try_sum(l), try_sum(m), try_avg(l), try_avg(m) from big group by g;
--> g: int | try_sum(l): bigint | try_sum(m): decimal(38,0) | try_avg(l): double | try_avg(m): decimal(38,4)
--> 1 | NULL | NULL | 4.611686018427388e+18D | NULL
--> 2 | 3 | 9999999999999999999999999999999999995 | 1.5D | NULL
--> 3 | NULL | NULL | NULL | NULL
select sum(d), avg(d) from values (double('inf')), (1D) t(d);
--> sum(d): double | avg(d): double
--> Infinity | Infinity
select sum(y), avg(y), sum(d), avg(d), try_sum(y), try_avg(d) from values (interval '1' year, interval '1' day), (interval '-4' year, interval '2' day), (interval '0' year, interval '4' day), (null, null) t(y, d);
--> sum(y): interval year | avg(y): interval year to month | sum(d): interval day | avg(d): interval day to second | try_sum(y): interval year | try_avg(d): interval day to second
--> -36 | -12 | PT604800S | PT201600S | -36 | PT201600S
select sum(y) from values (interval '2147483647' month), (interval '1' month) t(y);
--> error: INTERVAL_ARITHMETIC_OVERFLOW.WITH_SUGGESTION
select sum(true);
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select avg(date'2020-01-01');
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select sum(i, l) from n;
--> error: WRONG_NUM_ARGS.WITHOUT_SUGGESTION
select sum(i) ignore nulls from n;
--> error: INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX
select sum(i) within group (order by i) from n;
--> error: INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX
