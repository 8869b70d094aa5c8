create temp view p as select * from values
  ('many', 1, 2.5D), ('many', 2, 1D), ('many', 2, 1D), ('many', 9, 30D), ('many', null, 4D), ('many', 4, null),
  ('one', 1, 2D), ('none', null, null), ('flat x', 3, 1D), ('flat x', 3, 2D), ('flat y', 1, 7D), ('flat y', 2, 7D),
  ('nan', 1, double('nan')), ('nan', 2, 1D), ('one nan', 1, double('nan')), ('inf', 1, double('inf')), ('inf', 2, 1D) t(g, x, y);
-- ansi: both
select g, std(x), stddev(y), stddev_samp(x), stddev_pop(y), variance(x), var_samp(y), var_pop(y) from p group by g;
--> g: string | std(x): double | stddev(y): double | stddev_samp(x): double | stddev_pop(y): double | variance(x): double | var_samp(y): double | var_pop(y): double
--> "flat x" | 0.0D | 0.7071067811865476D | 0.0D | 0.5D | 0.0D | 0.5D | 0.25D
--> "flat y" | 0.7071067811865476D | 0.0D | 0.7071067811865476D | 0.0D | 0.5D | 0.0D | 0.0D
--> "inf" | 0.7071067811865476D | NaN | 0.7071067811865476D | NaN | 0.5D | NaN | NaN
--> "many" | 3.209361307176242D | 12.527968710050324D | 3.209361307176242D | 11.20535586226515D | 10.299999999999999D | 156.95D | 125.55999999999999D
--> "nan" | 0.7071067811865476D | NaN | 0.7071067811865476D | NaN | 0.5D | NaN | NaN
--> "none" | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> "one nan" | NULL | NULL | NULL | NaN | NULL | NULL | NaN
--> "one" | NULL | NULL | NULL | 0.0D | NULL | NULL | 0.0D
select g, round(skewness(x), 9) a, round(kurtosis(x), 9) b, round(skewness(y), 9) c, round(kurtosis(y), 9) d from p group by g;
--> g: string | a: double | b: double | c: double | d: double
--> "flat x" | NULL | NULL | 0.0D | -2.0D
--> "flat y" | 0.0D | -2.0D | NULL | NULL
--> "inf" | 0.0D | -2.0D | NaN | NaN
--> "many" | 1.114096383D | -0.322037892D | 1.463708075D | 0.200014315D
--> "nan" | 0.0D | -2.0D | NaN | NaN
--> "none" | NULL | NULL | NULL | NULL
--> "one nan" | NULL | NULL | NaN | NaN
--> "one" | NULL | NULL | NULL | NULL
select round(skewness(x + 1e7), 5) a, round(kurtosis(x + 1e7), 5) b, stddev(distinct x), corr(distinct x, y), covar_pop(x, y) filter (where x > 1) from p where g = 'many';
--> a: double | b: double | stddev(DISTINCT x): double | corr(DISTINCT x, y): double | covar_pop(x, y) FILTER (WHERE (x > 1)): double
--> 1.1141D | -0.32204D | 3.559026084010437D | 0.9870815424964434D | 45.11111111111111D
select g, covar_pop(x, y), covar_samp(x, y), regr_count(y, x), regr_avgx(y, x), regr_avgy(y, x) from p where g <> 'inf' group by g;
--> g: string | covar_pop(x, y): double | covar_samp(x, y): double | regr_count(y, x): bigint | regr_avgx(y, x): double | regr_avgy(y, x): double
--> "flat x" | 0.0D | 0.0D | 2 | 3.0D | 1.5D
--> "flat y" | 0.0D | 0.0D | 2 | 1.5D | 7.0D
--> "many" | 38.9375D | 51.916666666666664D | 4 | 3.5D | 8.625D
--> "nan" | NaN | NaN | 2 | 1.5D | NaN
--> "none" | NULL | NULL | 0 | NULL | NULL
--> "one nan" | NaN | NULL | 1 | 1.0D | NaN
--> "one" | 0.0D | NULL | 1 | 1.0D | 2.0D
select g, regr_sxx(y, x), regr_syy(y, x), regr_sxy(y, x), regr_slope(y, x), regr_intercept(y, x), regr_r2(y, x) from p where g <> 'inf' group by g;
--> g: string | regr_sxx(y, x): double | regr_syy(y, x): double | regr_sxy(y, x): double | regr_slope(y, x): double | regr_intercept(y, x): double | regr_r2(y, x): double
--> "flat x" | 0.0D | 0.5D | 0.0D | NULL | NULL | NULL
--> "flat y" | 0.5D | 0.0D | 0.0D | 0.0D | 7.0D | 1.0D
--> "many" | 40.99999999999999D | 610.6875D | 155.75D | 3.7987804878048785D | -4.670731707317074D | 0.9688425929392853D
--> "nan" | 0.5D | NaN | NaN | NaN | NaN | NaN
--> "none" | NULL | NULL | NULL | NULL | NULL | NULL
--> "one nan" | 0.0D | NaN | NaN | NULL | NULL | NULL
--> "one" | 0.0D | 0.0D | 0.0D | NULL | NULL | NULL
select g, corr(x, y) from p where g not like 'flat%' group by g;
--> g: string | corr(x, y): double
--> "inf" | NaN
--> "many" | 0.9842980203877713D
--> "nan" | NaN
--> "none" | NULL
--> "one nan" | NULL
--> "one" | NULL
select corr(x, y) from p where g = 'flat x';
--> error: DIVIDE_BY_ZERO
--> with ANSI off:
--> corr(x, y): double
--> NULL
select regr_avgx(y, cast(x as decimal(5,2))) from p;
--> regr_avgx(y, CAST(x AS DECIMAL(5,2))): decimal(9,6)
--> 2.214286
-- ansi: on
select g, median(x), median(y), percentile(x, 0.3), percentile(y, array(0, 0.25, 1)), percentile(distinct x, 0.5) from p group by g;
--> g: string | median(x): double | median(y): double | percentile(x, 0.3, 1): double | percentile(y, array(0, 0.25, 1), 1): array<double> | percentile(DISTINCT x, 0.5, 1): double
--> "flat x" | 3.0D | 1.5D | 3.0D | [1.0D, 1.25D, 2.0D] | 3.0D
--> "flat y" | 1.5D | 7.0D | 1.2999999999999998D | [7.0D, 7.0D, 7.0D] | 1.5D
--> "inf" | 1.5D | Infinity | 1.2999999999999998D | [1.0D, Infinity, Infinity] | 1.5D
--> "many" | 2.0D | 2.5D | 2.0D | [1.0D, 1.0D, 30.0D] | 3.0D
--> "nan" | 1.5D | NaN | 1.2999999999999998D | [1.0D, NaN, NaN] | 1.5D
--> "none" | NULL | NULL | NULL | NULL | NULL
--> "one nan" | 1.0D | NaN | 1.0D | [NaN, NaN, NaN] | 1.0D
--> "one" | 1.0D | 2.0D | 1.0D | [2.0D, 2.0D, 2.0D] | 1.0D
select percentile_cont(0.3) within group (order by x), percentile_cont(0.3) within group (order by x desc), percentile_disc(0.25) within group (order by y), percentile_disc(0.25) within group (order by y desc) from p where g = 'many';
--> percentile_cont(0.3) WITHIN GROUP (ORDER BY x): double | percentile_cont(0.3) WITHIN GROUP (ORDER BY x DESC): double | percentile_disc(0.25) WITHIN GROUP (ORDER BY y): double | percentile_disc(0.25) WITHIN GROUP (ORDER BY y DESC): double
--> 2.0D | 3.6D | 1.0D | 4.0D
select g, percentile_approx(x, 0.5), approx_percentile(y, array(0, 0.2, 0.4, 0.9, 1), 1000), percentile_approx(cast(x as decimal(4,1)), 0.75) d from p where g <> 'nan' group by g;
--> g: string | percentile_approx(x, 0.5, 10000): int | approx_percentile(y, array(0, 0.2, 0.4, 0.9, 1), 1000): array<double> | d: decimal(4,1)
--> "flat x" | 3 | [1.0D, 1.0D, 1.0D, 2.0D, 2.0D] | 3.0
--> "flat y" | 1 | [7.0D, 7.0D, 7.0D, 7.0D, 7.0D] | 2.0
--> "inf" | 1 | [1.0D, 1.0D, 1.0D, Infinity, Infinity] | 2.0
--> "many" | 2 | [1.0D, 1.0D, 1.0D, 30.0D, 30.0D] | 4.0
--> "none" | NULL | NULL | NULL
--> "one nan" | 1 | [NaN, NaN, NaN, NaN, NaN] | 1.0
--> "one" | 1 | [2.0D, 2.0D, 2.0D, 2.0D, 2.0D] | 1.0
select percentile_approx(id, array(0.1, 0.3, 0.7, 0.55)) a, percentile_disc(0.7) within group (order by id) b, percentile(id, 0.7) c, percentile_approx(date_add(date'2020-01-01', int(id)), 0.5) d from range(10);
--> a: array<bigint> | b: double | c: double | d: date
--> [0, 2, 6, 5] | 6.0D | 6.3D | 2020-01-05
select median(y), percentile(d, 0.3), median(m) from values (interval '1' year, interval '1' day, 1.25), (interval '2' month, interval '2' day, 2.5), (interval '3' month, null, null), (interval '6' month, null, null) t(y, d, m);
--> median(y): interval year to month | percentile(d, 0.3, 1): interval day to second | median(m): double
--> 4 | PT112320S | 1.875D
select percentile(x, 1.5) from p;
--> error: DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
select percentile(x, y) from p;
--> error: DATATYPE_MISMATCH.NON_FOLDABLE_INPUT
select percentile(x, null) from p;
--> error: DATATYPE_MISMATCH.UNEXPECTED_NULL
select percentile_approx(x, 0.5, 0) from p;
--> error: DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
select percentile_cont(0.5) from p;
--> error: INVALID_WITHIN_GROUP_EXPRESSION.WITHIN_GROUP_MISSING
select percentile_cont(0.5) within group (order by x, y) from p;
--> error: INVALID_WITHIN_GROUP_EXPRESSION.WRONG_NUM_ORDERINGS
select g, percentile(y, 0.4, x), percentile(x, array(0, 0.55, 1), x - 1) from p where g not in ('inf', 'nan') group by g;
--> g: string | percentile(y, 0.4, x): double | percentile(x, array(0, 0.55, 1), (x - 1)): array<double>
--> "flat x" | 1.0D | [3.0D, 3.0D, 3.0D]
--> "flat y" | 7.0D | [2.0D, 2.0D, 2.0D]
--> "many" | 30.0D | [2.0D, 9.0D, 9.0D]
--> "none" | NULL | NULL
--> "one nan" | NaN | NULL
--> "one" | 2.0D | NULL
select percentile(y, 0.5, -x) from p;
--> error: NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION
