create temp view t as select * from values (1, 10, 'x'), (2, 20, 'y'), (2, 30, null), (null, 40, 'x') t(a, b, c);
create temp view u as select * from values (1, 'one'), (2, 'two'), (3, 'three'), (null, 'none') u(a, d);
select a from t union all select a from u;
--> a: int
--> 1
--> 1
--> 2
--> 2
--> 2
--> 3
--> NULL
--> NULL
select a from t union select a from u;
--> a: int
--> 1
--> 2
--> 3
--> NULL
select a from t intersect select a from u;
--> a: int
--> 1
--> 2
--> NULL
select a from t intersect all select a from t where b > 10;
--> a: int
--> 2
--> 2
--> NULL
select a from u except select a from t;
--> a: int
--> 3
select a from t except all select a from u;
--> a: int
--> 2
select a from t union all select a from t union select 9 union all select 9;
--> a: int
--> 1
--> 2
--> 9
--> 9
--> NULL
select 1 as x union all select 2L union all select 3.5 union all select null;
--> x: decimal(21,1)
--> 1.0
--> 2.0
--> 3.5
--> NULL
select 1 as x, 'a' as y union all select 1e0, 'b';
--> x: double | y: string
--> 1.0D | "a"
--> 1.0D | "b"
select 1 union select 1 intersect select 2;
--> 1: int
--> 1
select a, a from t union select 1, 2;
--> a: int | a: int
--> 1 | 1
--> 1 | 2
--> 2 | 2
--> NULL | NULL
select null as x union all select array(1);
--> x: array<int>
--> NULL
--> [1]
select named_struct('p', 1) as s union all select named_struct('q', 2);
--> s: struct<p:int>
--> (1)
--> (2)
select named_struct('p', 1, 'q', 2) as s union all select named_struct('q', 3, 'p', 4);
--> s: struct<p:int,q:int>
--> (1, 2)
--> (3, 4)
select named_struct('p', 1) as s union all select named_struct('P', 2L);
--> s: struct<p:bigint>
--> (1)
--> (2)
select a from t union select a, d from u;
--> error: NUM_COLUMNS_MISMATCH
select 1 union select array(1);
--> error: INCOMPATIBLE_COLUMN_TYPE
select map(1, 2) union all select map(3, 4);
--> map(1, 2): map<int,int>
--> {1: 2}
--> {3: 4}
select map(1, 2) union select map(3, 4);
--> error: UNSUPPORTED_FEATURE.SET_OPERATION_ON_MAP_TYPE
(select b from t order by b limit 1) union all (select b from t order by b desc limit 1);
--> b: int
--> 10
--> 40
select t.a from (select a from t union select a from u);
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
select date '2020-01-01' as x union all select timestamp '2020-01-01 01:00:00';
--> x: timestamp
--> 2020-01-01T00:00:00Z
--> 2020-01-01T01:00:00Z
-- ansi: both
select 1 as x union all select '2';
--> x: bigint
--> 1
--> 2
--> with ANSI off:
--> x: string
--> "1"
--> "2"
select * from values (1), ('2');
--> error: INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE
-- ansi: on
values (1, 'a'), (2L, null), (null, 'c');
--> col1: bigint | col2: string
--> 1 | "a"
--> 2 | NULL
--> NULL | "c"
select * from values 1, 2.5;
--> col1: decimal(11,1)
--> 1.0
--> 2.5
select * from values (1, 2), (3);
--> error: INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH
select * from values (1), (array(1));
--> error: INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE
select * from values (1 + 1, upper('a')), (3, 'b') v(x, y);
--> x: int | y: string
--> 2 | "A"
--> 3 | "b"
select * from values (1 as p, 2 as q);
--> col1: int | col2: int
--> 1 | 2
select * from values (sum(1));
--> error: INVALID_INLINE_TABLE.CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE
select * from values (nope);
--> error: UNRESOLVED_COLUMN.WITHOUT_SUGGESTION
select * from range(3);
--> id: bigint
--> 0
--> 1
--> 2
select r.id from range(2, 5) r;
--> id: bigint
--> 2
--> 3
--> 4
select * from range(10, 0, -4, 2) r(n);
--> n: bigint
--> 10
--> 2
--> 6
select * from range(1 + 1L);
--> id: bigint
--> 0
--> 1
select * from range('2');
--> id: bigint
--> 0
--> 1
select * from range(0, 1, 0);
--> error: FAILED_FUNCTION_CALL
select * from range(null);
--> error: UNEXPECTED_INPUT_TYPE
select * from range();
--> error: WRONG_NUM_ARGS.WITHOUT_SUGGESTION
select * from nope(1);
--> error: UNRESOLVABLE_TABLE_VALUED_FUNCTION
