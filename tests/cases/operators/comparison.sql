select a = b, a == b, a != b, a <> b, a <=> b, equal_null(a, b), a < b, a <= b, a > b, a >= b from values (1d, 2d), (0d, -0d), (double('nan'), double('nan')), (double('nan'), double('inf')), (1d, null), (null, null) t(a, b);
--> (a = b): boolean | (a = b): boolean | (NOT (a = b)): boolean | (NOT (a = b)): boolean | (a <=> b): boolean | equal_null(a, b): boolean | (a < b): boolean | (a <= b): boolean | (a > b): boolean | (a >= b): boolean
--> NULL | NULL | NULL | NULL | false | false | NULL | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL | true | true | NULL | NULL | NULL | NULL
--> false | false | true | true | false | false | false | false | true | true
--> false | false | true | true | false | false | true | true | false | false
--> true | true | false | false | true | true | false | true | false | true
--> true | true | false | false | true | true | false | true | false | true
select a, b, a = b c, a < b d, a >= b e, a <=> b f, greatest(a, b) g, least(a, b) h from values (array(1, null), array(1, 2)), (array(1), array(1, null)), (array(null), array(null)), (array(), array(0)), (array(2), array(1, 5)), (null, array(1)), (null, null) t(a, b);
--> a: array<int> | b: array<int> | c: boolean | d: boolean | e: boolean | f: boolean | g: array<int> | h: array<int>
--> NULL | NULL | NULL | NULL | NULL | true | NULL | NULL
--> NULL | [1] | NULL | NULL | NULL | false | [1] | [1]
--> [1, NULL] | [1, 2] | false | true | false | false | [1, 2] | [1, NULL]
--> [1] | [1, NULL] | false | true | false | false | [1, NULL] | [1]
--> [2] | [1, 5] | false | false | true | false | [2] | [1, 5]
--> [NULL] | [NULL] | true | false | true | true | [NULL] | [NULL]
--> [] | [0] | false | true | false | false | [0] | []
select a, b, a = b c, a < b d, a in (b) e from values ((1, 'a'), (1, null)), ((null, 'a'), (1, 'a')), ((null, null), (null, null)), (null, (1, 'a')) t(a, b);
--> a: struct<col1:int,col2:string> | b: struct<col1:int,col2:string> | c: boolean | d: boolean | e: boolean
--> (1, "a") | (1, NULL) | false | false | false
--> (NULL, "a") | (1, "a") | false | true | false
--> (NULL, NULL) | (NULL, NULL) | true | false | true
--> NULL | (1, "a") | NULL | NULL | NULL
select named_struct('a', 1) = named_struct('b', 1) a, (1, 2) < (1, 3L) b, array(1) = array(1.0d) c, (1, 'a') in ((1, 'a'), (2, 'b')) d;
--> a: boolean | b: boolean | c: boolean | d: boolean
--> true | true | true | true
select map(1, 2) = map(1, 2);
--> error: DATATYPE_MISMATCH.INVALID_ORDERING_TYPE
select 'a' < 'B' a, 'é' > 'z' b, x'80' > x'7f' c, false < true d, interval 1 day > interval 23 hours e, null = null f, null <=> null g;
--> a: boolean | b: boolean | c: boolean | d: boolean | e: boolean | f: boolean | g: boolean
--> false | true | true | true | true | NULL | true
select a, a in (1, 2), a in (1, null), a not in (1, 2), a in (1.0, 2.5) b, a in (3000000000, 1) c, a between 1 and 2, a not between 2 and null from values (1), (3), (null) t(a);
--> a: int | (a IN (1, 2)): boolean | (a IN (1, NULL)): boolean | (NOT (a IN (1, 2))): boolean | b: boolean | c: boolean | between(a, 1, 2): boolean | (NOT between(a, 2, NULL)): boolean
--> 1 | true | true | false | true | true | true | true
--> 3 | false | NULL | true | false | false | false | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select a in (double('nan'), 0d) c from values (double('nan')), (-0d), (1d) t(a);
--> c: boolean
--> false
--> true
--> true
select 1 in (date'2020-01-01');
--> error: DATATYPE_MISMATCH.DATA_DIFF_TYPES
select greatest(a, b, 2), least(a, b, 2.5), greatest(double(a), double('nan')) c from values (1, 3L), (null, 1L), (null, null) t(a, b);
--> greatest(a, b, 2): bigint | least(a, b, 2.5): decimal(21,1) | c: double
--> 2 | 1.0 | NaN
--> 2 | 2.5 | NaN
--> 3 | 1.0 | NaN
select greatest(1, '2');
--> error: DATATYPE_MISMATCH.DATA_DIFF_TYPES
select greatest(1);
--> error: WRONG_NUM_ARGS.WITHOUT_SUGGESTION
select 1 in ((select 1 union all select 2)) a;
--> error: SCALAR_SUBQUERY_TOO_MANY_ROWS
-- ansi: off
select a = b, a > b from values ('12345678901234567891', 12345678901234567890), ('1.4', 1) t(a, b);
--> (a = b): boolean | (a > b): boolean
--> false | true
--> true | false
