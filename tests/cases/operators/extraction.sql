create temp view v as select * from values (array(1, 2), map('a', 1), named_struct('x', 1, 'Y', 'b'), array(named_struct('x', 1), null), 1), (null, null, null, null, -1), (array(3), map(), null, array(), null) t(a, m, s, structs, i);
-- ansi: both
select a[0], a[i], m['a'], m.b, s.x, s['y'], structs.x, a[0L] from v;
--> a[0]: int | a[i]: int | m[a]: int | b: int | x: int | s.y: string | x: array<int> | a[0]: int
--> 1 | 2 | 1 | NULL | 1 | "b" | [1, NULL] | 1
--> 3 | NULL | NULL | NULL | NULL | NULL | [] | 3
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select a[1] c from v;
--> error: INVALID_ARRAY_INDEX
--> with ANSI off:
--> c: int
--> 2
--> NULL
--> NULL
select a[-1] c from v;
--> error: INVALID_ARRAY_INDEX
--> with ANSI off:
--> c: int
--> NULL
--> NULL
--> NULL
select a['0'] c from v;
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select a[0.5] c from v;
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select map(1, 'a')[1L] a, map(1L, 'a')[1] b, map('1', 'a')[1] c, map(1, 'a')[null] d;
--> a: string | b: string | c: string | d: string
--> "a" | "a" | "a" | NULL
select map(1, 'a')['1'] a;
--> a: string
--> "a"
-- ansi: on
select s.z from v;
--> error: FIELD_NOT_FOUND
select s[0] from v;
--> error: INVALID_EXTRACT_FIELD_TYPE
select i.x from v;
--> error: INVALID_EXTRACT_BASE_FIELD_TYPE
select named_struct('a', 1, 'A', 2).a;
--> error: AMBIGUOUS_REFERENCE_TO_FIELDS
