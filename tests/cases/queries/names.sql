create temp view t as select * from values (1, 10, 'x'), (2, 20, 'y'), (2, 30, null), (null, 40, 'x') t(a, b, c);
create temp view u as select * from values (1, 'one'), (2, 'two'), (3, 'three'), (null, 'none') u(a, d);
create temp view n as select * from values (1, named_struct('p', 1, 'q', named_struct('r', 'a', 's', 2)), array(1, 2), map('k', 1), array(named_struct('x', 1, 'y', 'a'))), (2, null, array(), map(), null), (3, named_struct('p', null, 'q', null), null, null, array(null)) n(id, st, arr, m, sts);
select A, t.B, T.c from t;
--> A: int | B: int | c: string
--> 1 | 10 | "x"
--> 2 | 20 | "y"
--> 2 | 30 | NULL
--> NULL | 40 | "x"
select t.*, a from t;
--> a: int | b: int | c: string | a: int
--> 1 | 10 | "x" | 1
--> 2 | 20 | "y" | 2
--> 2 | 30 | NULL | 2
--> NULL | 40 | "x" | NULL
select x.a from t x;
--> a: int
--> 1
--> 2
--> 2
--> NULL
select t.a from t x;
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
select nope from t;
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
select nope;
--> error: UNRESOLVED_COLUMN.WITHOUT_SUGGESTION
select a from t, u;
--> error: AMBIGUOUS_REFERENCE
select a, a from t order by a;
--> a: int | a: int
--> NULL | NULL
--> 1 | 1
--> 2 | 2
--> 2 | 2
select a from (select a, a from t);
--> a: int
--> 1
--> 2
--> 2
--> NULL
select a from (select a, b as a from t);
--> error: AMBIGUOUS_REFERENCE
select st.p, n.st.q.r, st.q, ST.P, st['p'], arr[0], m['k'], m.k, sts.x from n where id = 1;
--> p: int | r: string | q: struct<r:string,s:int> | P: int | st.p: int | arr[0]: int | m[k]: int | k: int | x: array<int>
--> 1 | "a" | ("a", 2) | 1 | 1 | 1 | 1 | 1 | [1]
select st.p + 1, cast(st.p as string), cast(id as string), try_cast(id as string), cast(cast(id as string) as int), cast(id + 1 as string), (st).p, sts[0].x from n where id = 1;
--> (st.p + 1): int | CAST(st.p AS STRING): string | id: string | id: string | CAST(CAST(id AS STRING) AS INT): int | CAST((id + 1) AS STRING): string | p: int | sts[0].x: int
--> 2 | "1" | "1" | "1" | 1 | "2" | 1 | 1
select st.nope from n;
--> error: FIELD_NOT_FOUND
select id.nope from n;
--> error: INVALID_EXTRACT_BASE_FIELD_TYPE
select st.* from n;
--> p: int | q: struct<r:string,s:int>
--> 1 | ("a", 2)
--> NULL | NULL
--> NULL | NULL
select n.st.q.*, id from n;
--> r: string | s: int | id: int
--> "a" | 2 | 1
--> NULL | NULL | 2
--> NULL | NULL | 3
select id.* from n;
--> error: _LEGACY_ERROR_TEMP_1050
select nope.* from n;
--> error: CANNOT_RESOLVE_STAR_EXPAND
select * except (b) from t;
--> a: int | c: string
--> 1 | "x"
--> 2 | "y"
--> 2 | NULL
--> NULL | "x"
select * except (t.b, C) from t;
--> a: int
--> 1
--> 2
--> 2
--> NULL
select * except (st.q.r, arr, m, sts) from n;
--> id: int | st: struct<p:int,q:struct<s:int>>
--> 1 | (1, (2))
--> 2 | (NULL, (NULL))
--> 3 | (NULL, (NULL))
select * except (nope) from t;
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
select * except (a, a) from t;
--> error: EXCEPT_OVERLAPPING_COLUMNS
select st.* except (q) from n;
--> p: int
--> 1
--> NULL
--> NULL
select struct(*), struct(a, b + 1, c as z, cast(a as string)) from t;
--> struct(a, b, c): struct<a:int,b:int,c:string> | struct(a, (b + 1), c AS z, CAST(a AS STRING)): struct<a:int,col2:int,z:string,col4:string>
--> (1, 10, "x") | (1, 11, "x", "1")
--> (2, 20, "y") | (2, 21, "y", "2")
--> (2, 30, NULL) | (2, 31, NULL, "2")
--> (NULL, 40, "x") | (NULL, 41, "x", NULL)
select struct(st.p, st['q'], arr[0]) from n where id = 1;
--> struct(st.p, st.q, arr[0]): struct<p:int,q:struct<r:string,s:int>,col3:int>
--> (1, ("a", 2), 1)
select array(a, b), coalesce(*) from (select a, b from t);
--> array(a, b): array<int> | coalesce(a, b): int
--> [1, 10] | 1
--> [2, 20] | 2
--> [2, 30] | 2
--> [NULL, 40] | 40
select count(*), count(1), count(a), count(a, c), count(distinct a), count(distinct a, c), count(distinct *) from t;
--> count(1): bigint | count(1): bigint | count(a): bigint | count(a, c): bigint | count(DISTINCT a): bigint | count(DISTINCT a, c): bigint | count(DISTINCT a, b, c): bigint
--> 4 | 4 | 3 | 2 | 2 | 2 | 2
select count(t.*) from t;
--> error: _LEGACY_ERROR_TEMP_1021
select * + 1 from t;
--> error: INVALID_USAGE_OF_STAR_OR_REGEX
select 1, 1L, 1Y, 1.50, 1e3, 1.5F, -1, 'it''s', "a b", true, null, x'0aff', 1e10, 0.000000001;
--> 1: int | 1: bigint | 1: tinyint | 1.50: decimal(3,2) | 1000.0: double | 1.5: float | -1: int | it's: string | a b: string | true: boolean | NULL: void | X'0AFF': binary | 1.0E10: double | 1E-9: decimal(9,9)
--> 1 | 1 | 1 | 1.50 | 1000.0D | 1.5F | -1 | "it's" | "a b" | true | NULL | x'0aff' | 10000000000.0D | 0.000000001
select date '2020-01-02', timestamp '2020-01-02 03:04:05.600', timestamp_ntz '2020-01-02 03:04:05';
--> DATE '2020-01-02': date | TIMESTAMP '2020-01-02 03:04:05.6': timestamp | TIMESTAMP_NTZ '2020-01-02 03:04:05': timestamp_ntz
--> 2020-01-02 | 2020-01-02T03:04:05.600000Z | 2020-01-02T03:04:05
select interval 1 day, interval '1-2' year to month, interval 1 hour 2 minutes;
--> INTERVAL '1' DAY: interval day | INTERVAL '1-2' YEAR TO MONTH: interval year to month | INTERVAL '01:02' HOUR TO MINUTE: interval hour to minute
--> PT86400S | 14 | PT3720S
select date '2020-13-01';
--> error: INVALID_TYPED_LITERAL
select cast(1 as string), cast('1' as decimal(5, 2)), cast(null as array<int>), cast(null as struct<a: int>), cast('a' as varchar(3)), '1'::int;
--> CAST(1 AS STRING): string | CAST(1 AS DECIMAL(5,2)): decimal(5,2) | NULL: array<int> | NULL: struct<a:int> | CAST(a AS STRING): string | CAST(1 AS INT): int
--> "1" | 1.00 | NULL | NULL | "a" | 1
select a + 1, -a, a <> b, not a = b, a in (1, 2), a not in (1), a between 1 and 2, c like 'x%', c is null, c || 'z', case when a = 1 then 'p' else 'q' end from t;
--> (a + 1): int | (- a): int | (NOT (a = b)): boolean | (NOT (a = b)): boolean | (a IN (1, 2)): boolean | (NOT (a IN (1))): boolean | between(a, 1, 2): boolean | c LIKE x%: boolean | (c IS NULL): boolean | concat(c, z): string | CASE WHEN (a = 1) THEN p ELSE q END: string
--> 2 | -1 | true | true | true | false | true | true | false | "xz" | "p"
--> 3 | -2 | true | true | true | true | true | NULL | true | NULL | "q"
--> 3 | -2 | true | true | true | true | true | false | false | "yz" | "q"
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | true | false | "xz" | "q"
select current_date = current_date(), current_timestamp is null;
--> (current_date() = current_date()): boolean | (current_timestamp() IS NULL): boolean
--> true | false
select current_date from (select 1 as current_date);
--> current_date: int
--> 1
select nope(1);
--> error: UNRESOLVED_ROUTINE
select a as x, x + 1 as y, y * 2, x from t;
--> x: int | y: int | (lateralAliasReference(y) * 2): int | x: int
--> 1 | 2 | 4 | 1
--> 2 | 3 | 6 | 2
--> 2 | 3 | 6 | 2
--> NULL | NULL | NULL | NULL
select b as a, a + 1 from t;
--> a: int | (a + 1): int
--> 10 | 2
--> 20 | 3
--> 30 | 3
--> 40 | NULL
select 1 as x, 2 as x, x;
--> error: AMBIGUOUS_LATERAL_COLUMN_ALIAS
select x + 1, a as x from t;
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
select named_struct('p', a) as s, s.p from t;
--> s: struct<p:int> | p: int
--> (1) | 1
--> (2) | 2
--> (2) | 2
--> (NULL) | NULL
select r = r2 from (select rand() as r, r as r2 from t);
--> (r = r2): boolean
--> true
--> true
--> true
--> true
-- gap: Spark refuses this, and Lochan gives the SQL standard's answer
select a as x, (select max(d) from u where u.a = x) as m from t;
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
select * from t as x(p, q, r);
--> p: int | q: int | r: string
--> 1 | 10 | "x"
--> 2 | 20 | "y"
--> 2 | 30 | NULL
--> NULL | 40 | "x"
select * from t as x(p, q);
--> error: ASSIGNMENT_ARITY_MISMATCH
select transform(arr, x -> x + id), filter(arr, (id, i) -> id > i), transform(arr, x -> transform(arr, y -> x * y)) from n;
--> transform(arr, lambdafunction((namedlambdavariable() + id), namedlambdavariable())): array<int> | filter(arr, lambdafunction((namedlambdavariable() > namedlambdavariable()), namedlambdavariable(), namedlambdavariable())): array<int> | transform(arr, lambdafunction(transform(arr, lambdafunction((namedlambdavariable() * namedlambdavariable()), namedlambdavariable())), namedlambdavariable())): array<array<int>>
--> NULL | NULL | NULL
--> [2, 3] | [1, 2] | [[1, 2], [2, 4]]
--> [] | [] | []
select transform(sts, s -> s.x) from n;
--> transform(sts, lambdafunction(namedlambdavariable().x, namedlambdavariable())): array<int>
--> NULL
--> [1]
--> [NULL]
select transform(arr, (x, x) -> x) from n;
--> error: INVALID_LAMBDA_FUNCTION_CALL.DUPLICATE_ARG_NAMES
select transform(arr, (x, y, z) -> x) from n;
--> error: INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH
select :p;
--> error: UNBOUND_SQL_PARAMETER
select * from t where a;
--> error: DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN
select * from t where null;
--> error: DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN
select * from t where 'true';
--> error: DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN
select * from t where sum(a) > 1;
--> error: INVALID_WHERE_CONDITION
select * from t where row_number() over (order by a) = 1;
--> error: _LEGACY_ERROR_TEMP_1034
select upper(distinct c) from t;
--> error: INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX
select upper(c) filter (where a = 1) from t;
--> error: INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX
select input_file_name() from t;
--> input_file_name(): string
--> ""
--> ""
--> ""
--> ""
select *;
set spark.sql.caseSensitive = true;
--> key: string | value: string
--> "spark.sql.caseSensitive" | "true"
select A from t;
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
select a, A from (select 1 as a, 2 as A);
--> a: int | A: int
--> 1 | 2
select T.a from t;
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
