create temp view v as select * from values
  (1, array(3, 1, null, 2), array('b', 'a'), map('a', 1, 'b', null), map('c', 3L, 'a', 4L)),
  (2, array(), array('x'), map(), map('z', 1L)),
  (3, null, array(), null, map()),
  (4, array(5, 4, 6), null, map('k', 2), null) t(id, a, s, m, n);
select id, exists(a, x -> x > 4), forall(a, x -> x > 0), exists(a, x -> x = id), aggregate(a, 0, (t, x) -> t + coalesce(x, id)), reduce(a, 1L, (t, x) -> t * x, t -> t + id), zip_with(a, s, (x, y) -> concat(x, y, id)), array_sort(a), array_sort(s) from v;
--> id: int | exists(a, lambdafunction((namedlambdavariable() > 4), namedlambdavariable())): boolean | forall(a, lambdafunction((namedlambdavariable() > 0), namedlambdavariable())): boolean | exists(a, lambdafunction((namedlambdavariable() = id), namedlambdavariable())): boolean | aggregate(a, 0, lambdafunction((namedlambdavariable() + coalesce(namedlambdavariable(), id)), namedlambdavariable(), namedlambdavariable()), lambdafunction(namedlambdavariable(), namedlambdavariable())): int | reduce(a, 1, lambdafunction((namedlambdavariable() * namedlambdavariable()), namedlambdavariable(), namedlambdavariable()), lambdafunction((namedlambdavariable() + id), namedlambdavariable())): bigint | zip_with(a, s, lambdafunction(concat(namedlambdavariable(), namedlambdavariable(), id), namedlambdavariable(), namedlambdavariable())): array<string> | array_sort(a, lambdafunction((IF(((namedlambdavariable() IS NULL) AND (namedlambdavariable() IS NULL)), 0, (IF((namedlambdavariable() IS NULL), 1, (IF((namedlambdavariable() IS NULL), -1, (IF((namedlambdavariable() < namedlambdavariable()), -1, (IF((namedlambdavariable() > namedlambdavariable()), 1, 0)))))))))), namedlambdavariable(), namedlambdavariable())): array<int> | array_sort(s, lambdafunction((IF(((namedlambdavariable() IS NULL) AND (namedlambdavariable() IS NULL)), 0, (IF((namedlambdavariable() IS NULL), 1, (IF((namedlambdavariable() IS NULL), -1, (IF((namedlambdavariable() < namedlambdavariable()), -1, (IF((namedlambdavariable() > namedlambdavariable()), 1, 0)))))))))), namedlambdavariable(), namedlambdavariable())): array<string>
--> 1 | NULL | NULL | true | 7 | NULL | ["3b1", "1a1", NULL, NULL] | [1, 2, 3, NULL] | ["a", "b"]
--> 2 | false | true | false | 0 | 3 | [NULL] | [] | ["x"]
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | []
--> 4 | true | true | true | 15 | 124 | NULL | [4, 5, 6] | NULL
select id, aggregate(a, named_struct('n', 0, 's', 0d), (t, x) -> named_struct('n', t.n + 1, 's', t.s + nvl(x, 0)), t -> t.s) a, aggregate(s, '', (t, x) -> t || x) b, aggregate(a, cast(null as int), (t, x) -> coalesce(t, x)) c, aggregate(a, cast(array() as array<int>), (t, x) -> concat(array(x), t)) d, aggregate(a, 0, (t, x) -> t + size(filter(a, y -> y < x)), t -> nvl(t, 9)) e from v;
--> id: int | a: double | b: string | c: int | d: array<int> | e: int
--> 1 | 6.0D | "ba" | 3 | [2, NULL, 1, 3] | 3
--> 2 | 0.0D | "x" | NULL | [] | 0
--> 3 | NULL | "" | NULL | NULL | NULL
--> 4 | 15.0D | NULL | 5 | [6, 4, 5] | 3
select id, array_sort(a, (l, r) -> case when l is null then -1 when r is null then 1 when l < r then 1 when l > r then -1 else 0 end) a, array_sort(array(5, 2, 3, 4, 1, 6), (l, r) -> l % (id + 1) - r % (id + 1)) b, array_sort(s, (l, r) -> 0) c from v;
--> id: int | a: array<int> | b: array<int> | c: array<string>
--> 1 | [NULL, 3, 2, 1] | [2, 4, 6, 5, 3, 1] | ["b", "a"]
--> 2 | [] | [3, 6, 4, 1, 5, 2] | ["x"]
--> 3 | NULL | [4, 5, 1, 2, 6, 3] | []
--> 4 | [6, 5, 4] | [5, 1, 6, 2, 3, 4] | NULL
select id, map_filter(m, (k, v) -> v > 0), transform_keys(m, (k, v) -> k || id), transform_values(m, (k, v) -> v + id), map_zip_with(m, n, (k, x, y) -> concat_ws('-', k, x, y)) from v;
--> id: int | map_filter(m, lambdafunction((namedlambdavariable() > 0), namedlambdavariable(), namedlambdavariable())): map<string,int> | transform_keys(m, lambdafunction(concat(namedlambdavariable(), id), namedlambdavariable(), namedlambdavariable())): map<string,int> | transform_values(m, lambdafunction((namedlambdavariable() + id), namedlambdavariable(), namedlambdavariable())): map<string,int> | map_zip_with(m, n, lambdafunction(concat_ws(-, namedlambdavariable(), namedlambdavariable(), namedlambdavariable()), namedlambdavariable(), namedlambdavariable(), namedlambdavariable())): map<string,string>
--> 1 | {"a": 1} | {"a1": 1, "b1": NULL} | {"a": 2, "b": NULL} | {"a": "a-1-4", "b": "b", "c": "c-3"}
--> 2 | {} | {} | {} | {"z": "z-1"}
--> 3 | NULL | NULL | NULL | NULL
--> 4 | {"k": 2} | {"k4": 2} | {"k": 6} | NULL
select array_sort(array(1, null), (l, r) -> l - r);
--> error: (no class)
select array_sort(array(1, 2), (l, r) -> l < r);
--> error: DATATYPE_MISMATCH.UNEXPECTED_RETURN_TYPE
select aggregate(array(1L), 0, (t, x) -> t + x);
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select exists(array(1), x -> x);
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select exists(array(1), (x, i) -> true);
--> error: INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH
select transform_keys(map(1, 2, 3, 4), (k, v) -> 0);
--> error: DUPLICATED_MAP_KEY
select transform_keys(map(1, 2), (k, v) -> cast(null as int));
--> error: NULL_MAP_KEY
select map_zip_with(map(1, 2), map(1L, 3), (k, x, y) -> x + y) a;
--> a: map<bigint,int>
--> {1: 5}
select map_zip_with(map(1, 2), map(date'2020-01-01', 3), (k, x, y) -> x + y) a;
--> error: DATATYPE_MISMATCH.MAP_ZIP_WITH_DIFF_TYPES
