create temp view t as select * from values (1, 10, 'x'), (2, 20, 'y'), (2, 30, null), (null, 40, 'x') t(a, b, c);
create temp view u as select * from values (1, 'one'), (2, 'two'), (3, 'three'), (null, 'none') u(a, d);
create temp view n as select * from values (1, named_struct('p', 1, 'q', named_struct('r', 'a', 's', 2)), array(1, 2), map('k', 1), array(named_struct('x', 1, 'y', 'a'))), (2, null, array(), map(), null), (3, named_struct('p', null, 'q', null), null, null, array(null)) n(id, st, arr, m, sts);
select id, explode(arr) from n;
--> id: int | col: int
--> 1 | 1
--> 1 | 2
select explode_outer(arr) as e, id from n;
--> e: int | id: int
--> 1 | 1
--> 2 | 1
--> NULL | 2
--> NULL | 3
select posexplode(arr) as (i, e) from n;
--> i: int | e: int
--> 0 | 1
--> 1 | 2
select id, posexplode_outer(m) from n;
--> id: int | pos: int | key: string | value: int
--> 1 | 0 | "k" | 1
--> 2 | NULL | NULL | NULL
--> 3 | NULL | NULL | NULL
select inline(sts), id from n;
--> x: int | y: string | id: int
--> 1 | "a" | 1
--> NULL | NULL | 3
select explode(arr), explode(array('a', 'b')) from n;
--> col: int | col: string
--> 1 | "a"
--> 1 | "b"
--> 2 | "a"
--> 2 | "b"
select explode(arr) as (x, y) from n;
--> error: UDTF_ALIAS_NUMBER_MISMATCH
select explode(m) as x from n;
--> error: UDTF_ALIAS_NUMBER_MISMATCH
select id as (x, y) from n;
--> error: MULTI_ALIAS_WITHOUT_GENERATOR
select explode(arr) + 1 from n;
--> error: UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS
select explode(explode(array(array(1))));
--> error: UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS
select * from n where explode(array(true));
--> error: UNSUPPORTED_GENERATOR.OUTSIDE_SELECT
select explode(id) from n;
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select explode(sort_array(collect_list(b))) as e, a from t group by a;
--> e: int | a: int
--> 10 | 1
--> 20 | 2
--> 30 | 2
--> 40 | NULL
select explode(array(min(b), max(b))) from t;
--> col: int
--> 10
--> 40
select explode(arr) as e, count(*) over () as c from n;
--> e: int | c: bigint
--> 1 | 2
--> 2 | 2
select explode(arr) as e, e + 1 as f from n;
--> e: int | f: int
--> 1 | 2
--> 2 | 3
select explode(arr) as e from n order by id, e desc;
--> e: int
--> 2
--> 1
select id, e, v.e from n lateral view explode(arr) v as e;
--> id: int | e: int | e: int
--> 1 | 1 | 1
--> 1 | 2 | 2
select id, v.* from n lateral view outer posexplode(m) v;
--> id: int | pos: int | key: string | value: int
--> 1 | 0 | "k" | 1
--> 2 | NULL | NULL | NULL
--> 3 | NULL | NULL | NULL
select id, x, y from n lateral view explode(arr) as x lateral view explode(array(x, -x)) as y where y < 2;
--> id: int | x: int | y: int
--> 1 | 1 | -1
--> 1 | 1 | 1
--> 1 | 2 | -2
select id, x from n lateral view upper('a') v as x;
--> error: UNSUPPORTED_GENERATOR.NOT_GENERATOR
select id, col0, col1 from n lateral view outer stack(2, 1, 'a', 2) v;
--> id: int | col0: int | col1: string
--> 1 | 1 | "a"
--> 1 | 2 | NULL
--> 2 | 1 | "a"
--> 2 | 2 | NULL
--> 3 | 1 | "a"
--> 3 | 2 | NULL
select * from explode(array(1, 2));
--> col: int
--> 1
--> 2
select v.k from explode(map('a', 1)) v(k, w);
--> k: string
--> "a"
select id, e from n, lateral explode(arr) v(e);
--> id: int | e: int
--> 1 | 1
--> 1 | 2
select id, col from n left join lateral explode(arr);
--> id: int | col: int
--> 1 | 1
--> 1 | 2
select id, v.col from n join lateral explode(arr) v on col > 1;
--> id: int | col: int
--> 1 | 2
select * from explode(collection => array(1));
--> col: int
--> 1
