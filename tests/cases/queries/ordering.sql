create temp view t as select * from values (1, 10, 'x'), (2, 20, 'y'), (2, 30, null), (null, 40, 'x') t(a, b, c);
create temp view u as select * from values (1, 'one'), (2, 'two'), (3, 'three'), (null, 'none') u(a, d);
select a, b from t order by a, b desc;
--> a: int | b: int
--> NULL | 40
--> 1 | 10
--> 2 | 30
--> 2 | 20
select a, b from t order by a desc, b;
--> a: int | b: int
--> 2 | 20
--> 2 | 30
--> 1 | 10
--> NULL | 40
select a, b from t order by a nulls last, 2 desc;
--> a: int | b: int
--> 1 | 10
--> 2 | 30
--> 2 | 20
--> NULL | 40
select c from t order by b desc;
--> c: string
--> "x"
--> NULL
--> "y"
--> "x"
select a + b as s from t order by a * -1, t.b;
--> s: int
--> NULL
--> 22
--> 32
--> 11
select b as a from t order by a desc;
--> a: int
--> 40
--> 30
--> 20
--> 10
select b as a from t order by t.a desc, 1;
--> a: int
--> 20
--> 30
--> 10
--> 40
select c, a from t order by all;
--> c: string | a: int
--> NULL | 2
--> "x" | NULL
--> "x" | 1
--> "y" | 2
select c, a from t order by all desc nulls first;
--> c: string | a: int
--> NULL | 2
--> "y" | 2
--> "x" | NULL
--> "x" | 1
select b from t order by 'k', 1 + 1, b;
--> b: int
--> 10
--> 20
--> 30
--> 40
select a from t order by 2;
--> error: ORDER_BY_POS_OUT_OF_RANGE
select a from t order by 0;
--> error: ORDER_BY_POS_OUT_OF_RANGE
select a from t order by nope;
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
select a, b as a from t order by a;
--> a: int | a: int
--> NULL | 40
--> 1 | 10
--> 2 | 20
--> 2 | 30
select distinct a from t order by t.a;
--> a: int
--> NULL
--> 1
--> 2
select distinct a from t order by b;
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
select distinct a + 1 from t order by a + 1;
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
select distinct a, sum(b) from t group by a order by sum(b);
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
select c from (select * from t) order by b desc;
--> c: string
--> "x"
--> NULL
--> "y"
--> "x"
select c from (select c from t) order by b;
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
-- gap: Spark refuses this, and Lochan gives the SQL standard's answer
select b from t order by row_number() over (order by b desc);
--> error: UNSUPPORTED_EXPR_FOR_OPERATOR
-- gap: Spark refuses this, and Lochan gives the SQL standard's answer
select b from t order by (select max(d) from u where u.a = t.a), b;
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
select map(1, a) as m from t order by m;
--> error: DATATYPE_MISMATCH.INVALID_ORDERING_TYPE
select x from values (array(1, null)), (array(1, 2)), (array()), (null), (array(null)) v(x) order by x;
--> x: array<int>
--> NULL
--> []
--> [NULL]
--> [1, NULL]
--> [1, 2]
select x from values (struct(1, 2)), (struct(1, null)), (null) v(x) order by x desc;
--> error: INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH
select x from values (1D), (double('nan')), (null), (double('-inf')), (double('inf')) v(x) order by x;
--> x: double
--> NULL
--> -Infinity
--> 1.0D
--> Infinity
--> NaN
select b from t order by b limit 2;
--> b: int
--> 10
--> 20
select b from t order by b limit 1 + 1 offset 1;
--> b: int
--> 20
--> 30
select b from t order by b offset 3;
--> b: int
--> 40
select b from t order by b limit all;
--> b: int
--> 10
--> 20
--> 30
--> 40
select b from t limit 0;
--> b: int
select b from t limit -1;
--> error: INVALID_LIMIT_LIKE_EXPRESSION.IS_NEGATIVE
select b from t limit 1L;
--> error: INVALID_LIMIT_LIKE_EXPRESSION.DATA_TYPE
select b from t limit cast(null as int);
--> error: INVALID_LIMIT_LIKE_EXPRESSION.IS_NULL
select b from t limit cast(rand() as int);
--> error: INVALID_LIMIT_LIKE_EXPRESSION.IS_UNFOLDABLE
select b + 1 from (select b from t order by b desc) where b < 40 limit 2;
--> (b + 1): int
--> 21
--> 31
select a from t union select a from u order by a desc;
--> a: int
--> 3
--> 2
--> 1
--> NULL
select b from t distribute by a sort by b;
--> b: int
--> 10
--> 20
--> 30
--> 40
select /*+ repartition(3), broadcast(t) */ b from t cluster by b;
--> b: int
--> 10
--> 20
--> 30
--> 40
select count(*) from t tablesample (100 percent);
--> count(1): bigint
--> 4
select count(*) from t tablesample (0 percent);
--> count(1): bigint
--> 0
select count(*) from t tablesample (2 rows);
--> count(1): bigint
--> 2
select count(*) between 2000 and 3000 from range(10000) tablesample (25 percent) repeatable (7);
--> error: PARSE_SYNTAX_ERROR
select count(*) between 2000 and 3000 from range(10000) tablesample (bucket 1 out of 4);
--> error: PARSE_SYNTAX_ERROR
