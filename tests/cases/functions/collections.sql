create temp view a as select * from values (array(3, null, 1), 1), (array(2), 2), (array(), 1), (null, 1), (array(5, 4), null) t(a, i);
-- ansi: both
select typeof(array()), array(i, 2L), array(null), array(i, 1.5), array(a, array(1.5D)) n, concat(a, array(7L)), a || a from a;
--> typeof(array()): string | array(i, 2): array<bigint> | array(NULL): array<void> | array(i, 1.5): array<decimal(11,1)> | n: array<array<double>> | concat(a, array(7)): array<bigint> | concat(a, a): array<int>
--> "array<void>" | [1, 2] | [NULL] | [1.0, 1.5] | [NULL, [1.5D]] | NULL | NULL
--> "array<void>" | [1, 2] | [NULL] | [1.0, 1.5] | [[3.0D, NULL, 1.0D], [1.5D]] | [3, NULL, 1, 7] | [3, NULL, 1, 3, NULL, 1]
--> "array<void>" | [1, 2] | [NULL] | [1.0, 1.5] | [[], [1.5D]] | [7] | []
--> "array<void>" | [2, 2] | [NULL] | [2.0, 1.5] | [[2.0D], [1.5D]] | [2, 7] | [2, 2]
--> "array<void>" | [NULL, 2] | [NULL] | [NULL, 1.5] | [[5.0D, 4.0D], [1.5D]] | [5, 4, 7] | [5, 4, 5, 4]
select array(1, '2');
--> array(1, 2): array<bigint>
--> [1, 2]
--> with ANSI off:
--> array(1, 2): array<string>
--> ["1", "2"]
select array(1, array(1));
--> error: DATATYPE_MISMATCH.DATA_DIFF_TYPES
select size(a), cardinality(a), size(map(1, i)), size(null) from a;
--> size(a): int | cardinality(a): int | size(map(1, i)): int | size(NULL): int
--> 0 | 0 | 1 | NULL
--> 1 | 1 | 1 | NULL
--> 2 | 2 | 1 | NULL
--> 3 | 3 | 1 | NULL
--> NULL | NULL | 1 | NULL
--> with ANSI off:
--> size(a): int | cardinality(a): int | size(map(1, i)): int | size(NULL): int
--> -1 | -1 | 1 | -1
--> 0 | 0 | 1 | -1
--> 1 | 1 | 1 | -1
--> 2 | 2 | 1 | -1
--> 3 | 3 | 1 | -1
select try_element_at(a, i), try_element_at(a, -1), element_at(map(1, 'x'), i), try_element_at(map(1, 'x'), 5) from a;
--> try_element_at(a, i): int | try_element_at(a, -1): int | element_at(map(1, x), i): string | try_element_at(map(1, x), 5): string
--> 3 | 1 | "x" | NULL
--> NULL | 2 | NULL | NULL
--> NULL | 4 | NULL | NULL
--> NULL | NULL | "x" | NULL
--> NULL | NULL | "x" | NULL
select element_at(a, i) from a;
--> error: INVALID_ARRAY_INDEX_IN_ELEMENT_AT
--> with ANSI off:
--> element_at(a, i): int
--> 3
--> NULL
--> NULL
--> NULL
--> NULL
select element_at(a, 0) from a;
--> error: INVALID_INDEX_OF_ZERO
select array_contains(a, i), array_contains(a, 4), array_contains(a, 2.0D), array_contains(array(array(1, null)), array(i, null)) n from a;
--> array_contains(a, i): boolean | array_contains(a, 4): boolean | array_contains(a, 2.0): boolean | n: boolean
--> NULL | NULL | NULL | true
--> NULL | true | false | false
--> false | false | false | true
--> true | NULL | NULL | true
--> true | false | true | false
select array_contains(a, '1') from a;
--> error: DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES
select array_contains(a, null) from a;
--> error: DATATYPE_MISMATCH.NULL_TYPE
-- ansi: on
select sort_array(a), sort_array(a, false), sort_array(array(struct(i), null, struct(int(null) as i), struct(0 as i))) s, sort_array(array(a, array(3, 0), array(null)), false) n from a;
--> sort_array(a, true): array<int> | sort_array(a, false): array<int> | s: array<struct<i:int>> | n: array<array<int>>
--> NULL | NULL | [NULL, (NULL), (0), (1)] | [[3, 0], [NULL], NULL]
--> [2] | [2] | [NULL, (NULL), (0), (2)] | [[3, 0], [2], [NULL]]
--> [4, 5] | [5, 4] | [NULL, (NULL), (NULL), (0)] | [[5, 4], [3, 0], [NULL]]
--> [NULL, 1, 3] | [3, 1, NULL] | [NULL, (NULL), (0), (1)] | [[3, 0], [3, NULL, 1], [NULL]]
--> [] | [] | [NULL, (NULL), (0), (1)] | [[3, 0], [NULL], []]
select sequence(i, 3), sequence(3, i), sequence(0, 5, i), sequence(1Y, 2Y), sequence(i, i, 0), sequence(5L, i, -2) from a;
--> sequence(i, 3): array<int> | sequence(3, i): array<int> | sequence(0, 5, i): array<int> | sequence(1, 2): array<tinyint> | sequence(i, i, 0): array<int> | sequence(5, i, -2): array<bigint>
--> NULL | NULL | NULL | [1, 2] | NULL | NULL
--> [1, 2, 3] | [3, 2, 1] | [0, 1, 2, 3, 4, 5] | [1, 2] | [1] | [5, 3, 1]
--> [1, 2, 3] | [3, 2, 1] | [0, 1, 2, 3, 4, 5] | [1, 2] | [1] | [5, 3, 1]
--> [1, 2, 3] | [3, 2, 1] | [0, 1, 2, 3, 4, 5] | [1, 2] | [1] | [5, 3, 1]
--> [2, 3] | [3, 2] | [0, 2, 4] | [1, 2] | [2] | [5, 3]
select sequence(i, 5, -1) from a;
--> error: (no class)
select sequence(1.5, 2);
--> error: DATATYPE_MISMATCH.SEQUENCE_WRONG_INPUT_TYPES
select sequence(d, date'2020-02-02') a, sequence(d, date'2020-05-31', interval 1 month) b, sequence(d, date'2020-01-10', interval -7 days) c, sequence(d, d) e from values (date'2020-01-31'), (null) t(d);
--> a: array<date> | b: array<date> | c: array<date> | e: array<date>
--> NULL | NULL | NULL | NULL
--> [2020-01-31, 2020-02-01, 2020-02-02] | [2020-01-31, 2020-02-29, 2020-03-31, 2020-04-30, 2020-05-31] | [2020-01-31, 2020-01-24, 2020-01-17, 2020-01-10] | [2020-01-31]
select sequence(timestamp'2020-01-01 00:00:00', timestamp'2020-01-01 01:00:00', interval 25 minutes) s;
--> s: array<timestamp>
--> [2020-01-01T00:00:00Z, 2020-01-01T00:25:00Z, 2020-01-01T00:50:00Z]
select transform(a, x -> x + i) p, transform(a, (x, n) -> n) q, filter(a, x -> x > 1) r, filter(a, (x, n) -> n = 0) s, transform(a, x -> transform(a, y -> x * y)) t from a;
--> p: array<int> | q: array<int> | r: array<int> | s: array<int> | t: array<array<int>>
--> NULL | NULL | NULL | NULL | NULL
--> [4, NULL, 2] | [0, 1, 2] | [3] | [3] | [[9, NULL, 3], [NULL, NULL, NULL], [3, NULL, 1]]
--> [4] | [0] | [2] | [2] | [[4]]
--> [NULL, NULL] | [0, 1] | [5, 4] | [5] | [[25, 20], [20, 16]]
--> [] | [] | [] | [] | []
select transform(a, x -> x) from a;
--> transform(a, lambdafunction(namedlambdavariable(), namedlambdavariable())): array<int>
--> NULL
--> [2]
--> [3, NULL, 1]
--> [5, 4]
--> []
select transform(a, (x, y, z) -> x) from a;
--> error: INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH
select filter(a, x -> x) from a;
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select typeof(map()), map('a', i, 'b', 2.5), map_keys(map(1, i, 2, 3)), map_values(map(1, i, 2, 3)), map_entries(map('k', a)) from a;
--> typeof(map()): string | map(a, i, b, 2.5): map<string,decimal(11,1)> | map_keys(map(1, i, 2, 3)): array<int> | map_values(map(1, i, 2, 3)): array<int> | map_entries(map(k, a)): array<struct<key:string,value:array<int>>>
--> "map<void,void>" | {"a": 1.0, "b": 2.5} | [1, 2] | [1, 3] | [("k", NULL)]
--> "map<void,void>" | {"a": 1.0, "b": 2.5} | [1, 2] | [1, 3] | [("k", [3, NULL, 1])]
--> "map<void,void>" | {"a": 1.0, "b": 2.5} | [1, 2] | [1, 3] | [("k", [])]
--> "map<void,void>" | {"a": 2.0, "b": 2.5} | [1, 2] | [2, 3] | [("k", [2])]
--> "map<void,void>" | {"a": NULL, "b": 2.5} | [1, 2] | [NULL, 3] | [("k", [5, 4])]
select map(i, 1) from a;
--> error: NULL_MAP_KEY
select map(i, 1, 2, 2) from a where i = 2;
--> error: DUPLICATED_MAP_KEY
select map(1);
--> error: WRONG_NUM_ARGS.WITHOUT_SUGGESTION
select map(1, 1, array(1), 2);
--> error: DATATYPE_MISMATCH.CREATE_MAP_KEY_DIFF_TYPES
select named_struct('x', i, 'y', a), struct(i, 1) from a;
--> named_struct(x, i, y, a): struct<x:int,y:array<int>> | struct(i, 1): struct<i:int,col2:int>
--> (1, NULL) | (1, 1)
--> (1, [3, NULL, 1]) | (1, 1)
--> (1, []) | (1, 1)
--> (2, [2]) | (2, 1)
--> (NULL, [5, 4]) | (NULL, 1)
select named_struct(i, 1) from a;
--> error: DATATYPE_MISMATCH.CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING
set time zone 'America/Los_Angeles';
--> key: string | value: string
--> "spark.sql.session.timeZone" | "America/Los_Angeles"
select sequence(a, b) d, sequence(a, b, interval 10 hours) h, sequence(b, a, interval -30 hours) r, sequence(a, b + interval 40 days, interval 1 month) m from values (timestamp'2021-11-06 12:00:00', timestamp'2021-11-08 12:00:00'), (timestamp'2021-03-13 12:00:00', timestamp'2021-03-15 12:00:00') t(a, b);
--> d: array<timestamp> | h: array<timestamp> | r: array<timestamp> | m: array<timestamp>
--> [2021-03-13T20:00:00Z, 2021-03-14T19:00:00Z, 2021-03-15T19:00:00Z] | [2021-03-13T20:00:00Z, 2021-03-14T06:00:00Z, 2021-03-14T16:00:00Z, 2021-03-15T02:00:00Z, 2021-03-15T12:00:00Z] | [2021-03-15T19:00:00Z, 2021-03-14T13:00:00Z] | [2021-03-13T20:00:00Z, 2021-04-13T19:00:00Z]
--> [2021-11-06T19:00:00Z, 2021-11-07T20:00:00Z, 2021-11-08T20:00:00Z] | [2021-11-06T19:00:00Z, 2021-11-07T05:00:00Z, 2021-11-07T15:00:00Z, 2021-11-08T01:00:00Z, 2021-11-08T11:00:00Z] | [2021-11-08T20:00:00Z, 2021-11-07T14:00:00Z] | [2021-11-06T19:00:00Z, 2021-12-06T20:00:00Z]
