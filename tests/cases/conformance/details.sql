create temp view t as select * from values (0, 0.0, 1.25D, '0'), (2, 1.5, -0D, '7'), (null, null, null, null) v(i, m, d, s);
select i > 1.1, i >= 1.1, i < -1.1, i <= 1.1, 1.1 > i, 1.1 >= i, 1.1 < i, 1.1 <= i, i = 1.1, m > 1.1 from t;
--> (i > 1): boolean | (i >= 2): boolean | (i < -1): boolean | (i <= 1): boolean | (2 > i): boolean | (1 >= i): boolean | (1 < i): boolean | (2 <= i): boolean | (i = 1.1): boolean | (m > 1.1): boolean
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> false | false | false | true | true | true | false | false | false | false
--> true | true | false | false | false | false | true | true | false | true
select (i, m), struct(i, m), transform(array(i), X -> (X, 1)), transform(array(i), x -> struct(x, i)) from t;
--> named_struct(i, i, m, m): struct<i:int,m:decimal(2,1)> | struct(i, m): struct<i:int,m:decimal(2,1)> | transform(array(i), lambdafunction(named_struct(X, namedlambdavariable(), col2, 1), namedlambdavariable())): array<struct<X:int,col2:int>> | transform(array(i), lambdafunction(struct(namedlambdavariable(), i), namedlambdavariable())): array<struct<x:int,i:int>>
--> (0, 0.0) | (0, 0.0) | [(0, 1)] | [(0, 0)]
--> (2, 1.5) | (2, 1.5) | [(2, 1)] | [(2, 2)]
--> (NULL, NULL) | (NULL, NULL) | [(NULL, 1)] | [(NULL, NULL)]
select sum(rand()) from t;
--> error: AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION
select sum(if(i > 5, raise_error('no'), i)) as total from t;
--> total: bigint
--> 2
select timestampadd(year, 1000000, timestamp'2020-01-01' + make_interval(0, 0, 0, i)) as later from t;
--> error: DATETIME_OVERFLOW
-- ansi: both
select nullifzero(i), nullifzero(m), nullifzero(d), nullifzero(s), zeroifnull(i), zeroifnull(m), zeroifnull(d), zeroifnull(s) from t;
--> nullifzero(i): int | nullifzero(m): decimal(2,1) | nullifzero(d): double | nullifzero(s): string | zeroifnull(i): int | zeroifnull(m): decimal(11,1) | zeroifnull(d): double | zeroifnull(s): bigint
--> 2 | 1.5 | NULL | "7" | 2 | 1.5 | -0.0D | 7
--> NULL | NULL | 1.25D | NULL | 0 | 0.0 | 1.25D | 0
--> NULL | NULL | NULL | NULL | 0 | 0.0 | 0.0D | 0
--> with ANSI off:
--> nullifzero(i): int | nullifzero(m): decimal(2,1) | nullifzero(d): double | nullifzero(s): string | zeroifnull(i): int | zeroifnull(m): decimal(11,1) | zeroifnull(d): double | zeroifnull(s): string
--> 2 | 1.5 | NULL | "7" | 2 | 1.5 | -0.0D | "7"
--> NULL | NULL | 1.25D | NULL | 0 | 0.0 | 1.25D | "0"
--> NULL | NULL | NULL | NULL | 0 | 0.0 | 0.0D | "0"
select ceil(d, 1), floor(d, 1) from t;
--> ceil(d, 1): decimal(17,1) | floor(d, 1): decimal(17,1)
--> 0.0 | 0.0
--> 1.3 | 1.2
--> NULL | NULL
