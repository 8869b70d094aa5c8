create temp view v as select * from values
  (1, array(3, 1, null, 3, 2, null), array(2, null, 5, 2), 3, 2),
  (2, array(1, 2, 3), array(4, 5), null, -2),
  (3, array(), array(null), 1, 5),
  (4, null, array(1), 1, -5),
  (5, array(7, null), null, 7, null),
  (6, array(7, null), array(8), 9, -1) t(id, a, b, x, n);
select id, array_distinct(a), array_union(a, b), array_intersect(a, b), array_except(a, b), arrays_overlap(a, b), array_remove(a, x), array_position(a, x), array_compact(a), array_max(a), array_min(a), array_size(a), get(a, n), reverse(a) from v;
--> id: int | array_distinct(a): array<int> | array_union(a, b): array<int> | array_intersect(a, b): array<int> | array_except(a, b): array<int> | arrays_overlap(a, b): boolean | array_remove(a, x): array<int> | array_position(a, x): bigint | array_compact(a): array<int> | array_max(a): int | array_min(a): int | array_size(a): int | get(a, n): int | reverse(a): array<int>
--> 1 | [3, 1, NULL, 2] | [3, 1, NULL, 2, 5] | [NULL, 2] | [3, 1] | true | [1, NULL, 2, NULL] | 1 | [3, 1, 3, 2] | 3 | 1 | 6 | NULL | [NULL, 2, 3, NULL, 1, 3]
--> 2 | [1, 2, 3] | [1, 2, 3, 4, 5] | [] | [1, 2, 3] | false | NULL | NULL | [1, 2, 3] | 3 | 1 | 3 | NULL | [3, 2, 1]
--> 3 | [] | [NULL] | [] | [] | false | [] | 0 | [] | NULL | NULL | 0 | NULL | []
--> 4 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 5 | [7, NULL] | NULL | NULL | NULL | NULL | [NULL] | 1 | [7] | 7 | 7 | 2 | NULL | [NULL, 7]
--> 6 | [7, NULL] | [7, NULL, 8] | [] | [7, NULL] | NULL | [7, NULL] | 0 | [7] | 7 | 7 | 2 | NULL | [NULL, 7]
select id, array_append(a, x), array_prepend(a, x), array_insert(a, n, x), array_repeat(x, n), array_repeat(a, 2), slice(a, n, 2), slice(a, 1, x), flatten(array(a, b)), arrays_zip(a, b), arrays_zip(a, array(x)), array_join(a, '-'), array_join(a, '-', cast(x as string)), sort_array(shuffle(a)), sort_array(shuffle(a, 1)) from v;
--> id: int | array_append(a, x): array<int> | array_prepend(a, x): array<int> | array_insert(a, n, x): array<int> | array_repeat(x, n): array<int> | array_repeat(a, 2): array<array<int>> | slice(a, n, 2): array<int> | slice(a, 1, x): array<int> | flatten(array(a, b)): array<int> | arrays_zip(a, b): array<struct<a:int,b:int>> | arrays_zip(a, array(x)): array<struct<a:int,1:int>> | array_join(a, -): string | array_join(a, -, CAST(x AS STRING)): string | sort_array(shuffle(a), true): array<int> | sort_array(shuffle(a), true): array<int>
--> 1 | [3, 1, NULL, 3, 2, NULL, 3] | [3, 3, 1, NULL, 3, 2, NULL] | [3, 3, 1, NULL, 3, 2, NULL] | [3, 3] | [[3, 1, NULL, 3, 2, NULL], [3, 1, NULL, 3, 2, NULL]] | [1, NULL] | [3, 1, NULL] | [3, 1, NULL, 3, 2, NULL, 2, NULL, 5, 2] | [(3, 2), (1, NULL), (NULL, 5), (3, 2), (2, NULL), (NULL, NULL)] | [(3, 3), (1, NULL), (NULL, NULL), (3, NULL), (2, NULL), (NULL, NULL)] | "3-1-3-2" | "3-1-3-3-2-3" | [NULL, NULL, 1, 2, 3, 3] | [NULL, NULL, 1, 2, 3, 3]
--> 2 | [1, 2, 3, NULL] | [NULL, 1, 2, 3] | [1, 2, NULL, 3] | [] | [[1, 2, 3], [1, 2, 3]] | [2, 3] | NULL | [1, 2, 3, 4, 5] | [(1, 4), (2, 5), (3, NULL)] | [(1, NULL), (2, NULL), (3, NULL)] | "1-2-3" | NULL | [1, 2, 3] | [1, 2, 3]
--> 3 | [1] | [1] | [NULL, NULL, NULL, NULL, 1] | [1, 1, 1, 1, 1] | [[], []] | [] | [] | [NULL] | [(NULL, NULL)] | [(NULL, 1)] | "" | "" | [] | []
--> 4 | NULL | NULL | NULL | [] | [NULL, NULL] | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 5 | [7, NULL, 7] | [7, 7, NULL] | NULL | NULL | [[7, NULL], [7, NULL]] | NULL | [7, NULL] | NULL | NULL | [(7, 7), (NULL, NULL)] | "7" | "7-7" | [NULL, 7] | [NULL, 7]
--> 6 | [7, NULL, 9] | [9, 7, NULL] | [7, NULL, 9] | [] | [[7, NULL], [7, NULL]] | [NULL] | [7, NULL] | [7, NULL, 8] | [(7, 8), (NULL, NULL)] | [(7, 9), (NULL, NULL)] | "7" | "7-9" | [NULL, 7] | [NULL, 7]
create temp view w as select * from values
  (array(double('NaN'), 1d, 0d, double('NaN'), null), array(double('NaN'), 2d), array(array(1, null), array(1, 2), null, array(1, null), array()), array(named_struct('p', 1, 'q', null), null, named_struct('p', 1, 'q', 'a'), named_struct('p', 1, 'q', null)), 'añb😀') t(d, e, aa, ss, s);
select array_distinct(d), array_union(d, e), array_intersect(d, e), array_except(d, e), arrays_overlap(d, e), array_max(d), array_min(d), array_sort(d), array_position(d, e[0]), array_remove(d, e[0]), array_distinct(aa), array_max(aa), array_min(aa), array_sort(aa), array_remove(aa, array(1, null)), array_position(aa, array(1, null)), array_except(aa, array(array(1, null))), arrays_overlap(aa, array(array(1, null))), array_distinct(ss), array_sort(ss), array_min(ss), arrays_zip(ss.p, d), reverse(s), reverse(12), reverse(null) from w;
--> array_distinct(d): array<double> | array_union(d, e): array<double> | array_intersect(d, e): array<double> | array_except(d, e): array<double> | arrays_overlap(d, e): boolean | array_max(d): double | array_min(d): double | array_sort(d, lambdafunction((IF(((namedlambdavariable() IS NULL) AND (namedlambdavariable() IS NULL)), 0, (IF((namedlambdavariable() IS NULL), 1, (IF((namedlambdavariable() IS NULL), -1, (IF((namedlambdavariable() < namedlambdavariable()), -1, (IF((namedlambdavariable() > namedlambdavariable()), 1, 0)))))))))), namedlambdavariable(), namedlambdavariable())): array<double> | array_position(d, e[0]): bigint | array_remove(d, e[0]): array<double> | array_distinct(aa): array<array<int>> | array_max(aa): array<int> | array_min(aa): array<int> | array_sort(aa, lambdafunction((IF(((namedlambdavariable() IS NULL) AND (namedlambdavariable() IS NULL)), 0, (IF((namedlambdavariable() IS NULL), 1, (IF((namedlambdavariable() IS NULL), -1, (IF((namedlambdavariable() < namedlambdavariable()), -1, (IF((namedlambdavariable() > namedlambdavariable()), 1, 0)))))))))), namedlambdavariable(), namedlambdavariable())): array<array<int>> | array_remove(aa, array(1, NULL)): array<array<int>> | array_position(aa, array(1, NULL)): bigint | array_except(aa, array(array(1, NULL))): array<array<int>> | arrays_overlap(aa, array(array(1, NULL))): boolean | array_distinct(ss): array<struct<p:int,q:string>> | array_sort(ss, lambdafunction((IF(((namedlambdavariable() IS NULL) AND (namedlambdavariable() IS NULL)), 0, (IF((namedlambdavariable() IS NULL), 1, (IF((namedlambdavariable() IS NULL), -1, (IF((namedlambdavariable() < namedlambdavariable()), -1, (IF((namedlambdavariable() > namedlambdavariable()), 1, 0)))))))))), namedlambdavariable(), namedlambdavariable())): array<struct<p:int,q:string>> | array_min(ss): struct<p:int,q:string> | arrays_zip(ss.p, d): array<struct<p:int,d:double>> | reverse(s): string | reverse(12): string | reverse(NULL): string
--> [NaN, 1.0D, 0.0D, NULL] | [NaN, 1.0D, 0.0D, NULL, 2.0D] | [NaN] | [1.0D, 0.0D, NULL] | true | NaN | 0.0D | [0.0D, 1.0D, NaN, NaN, NULL] | 1 | [1.0D, 0.0D, NULL] | [[1, NULL], [1, 2], NULL, []] | [1, 2] | [] | [[], [1, NULL], [1, NULL], [1, 2], NULL] | [[1, 2], NULL, []] | 1 | [[1, 2], NULL, []] | true | [(1, NULL), NULL, (1, "a")] | [(1, NULL), (1, NULL), (1, "a"), NULL] | (1, NULL) | [(1, NaN), (NULL, 1.0D), (1, 0.0D), (1, NaN), (NULL, NULL)] | "😀bña" | "21" | NULL
select array_distinct(array(0d, -0d, z)) a, array_union(array(z), array(0d)) b, array_except(array(z), array(0d)) c, array_intersect(array(z), array(0d)) d, array_position(array(z), 0d) e, array_distinct(array(z)) f, array_distinct(array(array(z))) g from values (double('-0.0')) t(z);
--> a: array<double> | b: array<double> | c: array<double> | d: array<double> | e: bigint | f: array<double> | g: array<array<double>>
--> [0.0D] | [0.0D] | [] | [0.0D] | 1 | [0.0D] | [[0.0D]]
-- ansi: both
select array_union(array(1), array(2.5d)) a, array_append(array(1), 2L) b, array_prepend(array(1), 2d) c, array_insert(array(1), 1, 2L) d, array_position(array(1), 1L) e, array_remove(array(1), 1d) f, array_append(array(), 1) g, array_size(null) h, arrays_zip() i, array_join(array(), ',') j, get(array(1), 0L) k, array_append(array(1), null) l, array_insert(array(1), 1, null) m, flatten(array(array())) n;
--> a: array<double> | b: array<bigint> | c: array<double> | d: array<bigint> | e: bigint | f: array<double> | g: array<int> | h: int | i: array<struct<>> | j: string | k: int | l: array<int> | m: array<int> | n: array<void>
--> [1.0D, 2.5D] | [1, 2] | [2.0D, 1.0D] | [2, 1] | 1 | [] | [1] | NULL | [] | "" | 1 | [1, NULL] | [NULL, 1] | []
select array_union(array(1), array('2'));
--> error: DATATYPE_MISMATCH.BINARY_ARRAY_DIFF_TYPES
select array_append(array(1), 'a');
--> error: DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES
select array_union(array(1), array(2.5));
--> error: DATATYPE_MISMATCH.BINARY_ARRAY_DIFF_TYPES
select array_append(array(1), 2.5) a;
--> error: DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES
select array_prepend(array(1), 2.5) a;
--> error: DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES
select array_insert(array(1), 1, 2.5) a;
--> error: DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES
select array_position(array(1), 1.0) a;
--> error: DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES
select array_remove(array(1), 1.0) a;
--> error: DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES
select array_insert(array(1), 1L, 2) a;
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select array_union(array(1), null) a;
--> error: DATATYPE_MISMATCH.BINARY_ARRAY_DIFF_TYPES
select array_append(null, 1) a;
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select flatten(null) a;
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select array_join(null, ',') a, arrays_zip(null, array(1)) b, slice(null, 1, 1) c, array_max(null) d, array_compact(null) e;
--> a: string | b: array<struct<0:void,1:int>> | c: array<void> | d: void | e: array<void>
--> NULL | NULL | NULL | NULL | NULL
select array_repeat('a', '2') a;
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select array_repeat('a', 2L) a;
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select array_repeat('a', 2Y) a;
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select slice(array(1, 2), '1', 1L) b, array_insert(array(1, 2), -5, 9) c, array_insert(array(1, 2), -3, 9) d;
--> b: array<int> | c: array<int> | d: array<int>
--> [1] | [9, NULL, NULL, 1, 2] | [9, 1, 2]
select array_position(array(1), null);
--> array_position(array(1), NULL): bigint
--> NULL
select array_remove(array(1), '1');
--> error: DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES
select array_distinct(null);
--> array_distinct(NULL): array<void>
--> NULL
-- ansi: on
select slice(a, 0, 1) from v;
--> error: INVALID_PARAMETER_VALUE.START
select slice(a, 1, -1) from v;
--> error: INVALID_PARAMETER_VALUE.LENGTH
select array_insert(a, id - 1, 1) from v;
--> error: INVALID_INDEX_OF_ZERO
select array_distinct(array(map(1, 2)));
--> error: DATATYPE_MISMATCH.INVALID_ORDERING_TYPE
select flatten(array(1));
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select array_repeat(1, 2147483647);
--> error: COLLECTION_SIZE_LIMIT_EXCEEDED.PARAMETER
select array_sort(array(map(1, 2)));
--> error: DATATYPE_MISMATCH.INVALID_ORDERING_TYPE
select sequence(date'2020-01-31', date'2020-05-01', make_interval(0, 1, 0, 1)) a, sequence(timestamp'2020-03-01 00:00:00', timestamp'2020-02-27 00:00:00', make_interval(0, 0, 0, -1, -1)) b;
--> a: array<date> | b: array<timestamp>
--> [2020-01-31, 2020-03-01, 2020-04-02] | [2020-03-01T00:00:00Z, 2020-02-28T23:00:00Z, 2020-02-27T22:00:00Z]
set spark.sql.legacy.sizeOfNull=false;
--> key: string | value: string
--> "spark.sql.legacy.sizeOfNull" | "false"
-- ansi: both
select size(a), cardinality(a) from v;
--> size(a): int | cardinality(a): int
--> 0 | 0
--> 2 | 2
--> 2 | 2
--> 3 | 3
--> 6 | 6
--> NULL | NULL
