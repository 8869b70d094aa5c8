create temp view a as select * from values (1, array(3, null), map('k', 1, 'l', null), array(struct(1 as x, 'a' as y), null)), (2, array(), map(), array()), (3, null, null, null) t(k, a, m, s);
select k, explode(a) from a;
--> k: int | col: int
--> 1 | 3
--> 1 | NULL
select k, explode_outer(a) from a;
--> k: int | col: int
--> 1 | 3
--> 1 | NULL
--> 2 | NULL
--> 3 | NULL
select k, posexplode(a) from a;
--> k: int | pos: int | col: int
--> 1 | 0 | 3
--> 1 | 1 | NULL
select k, posexplode_outer(m) from a;
--> k: int | pos: int | key: string | value: int
--> 1 | 0 | "k" | 1
--> 1 | 1 | "l" | NULL
--> 2 | NULL | NULL | NULL
--> 3 | NULL | NULL | NULL
select k, explode(m) from a;
--> k: int | key: string | value: int
--> 1 | "k" | 1
--> 1 | "l" | NULL
select k, explode(s) from a;
--> k: int | col: struct<x:int,y:string>
--> 1 | (1, "a")
--> 1 | NULL
select k, inline(s) from a;
--> k: int | x: int | y: string
--> 1 | 1 | "a"
--> 1 | NULL | NULL
select k, inline_outer(s) from a;
--> k: int | x: int | y: string
--> 1 | 1 | "a"
--> 1 | NULL | NULL
--> 2 | NULL | NULL
--> 3 | NULL | NULL
select k, p, v from a lateral view outer posexplode(a) e as p, v;
--> k: int | p: int | v: int
--> 1 | 0 | 3
--> 1 | 1 | NULL
--> 2 | NULL | NULL
--> 3 | NULL | NULL
select stack(2, k, 'a', null, 'b') from a;
--> col0: int | col1: string
--> 1 | "a"
--> 2 | "a"
--> 3 | "a"
--> NULL | "b"
--> NULL | "b"
--> NULL | "b"
select stack(3, k, 'a', 5, 'b') from a where k = 1;
--> col0: int | col1: string
--> 1 | "a"
--> 5 | "b"
--> NULL | NULL
select stack(2, k, 'a') from a;
--> error: DATATYPE_MISMATCH.STACK_COLUMN_DIFF_TYPES
select stack(0, k) from a;
--> error: DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
select explode(k) from a;
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select inline(a) from a;
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
