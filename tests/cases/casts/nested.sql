-- Arrays, maps and structs. Fields match by position.
-- ansi: both
select cast(s as struct<b: string, a: int>) c from values (named_struct('a', 1, 'b', 2.7)), (named_struct('a', null, 'b', null)), (null) t(s);
--> c: struct<b:string,a:int>
--> ("1", 2)
--> (NULL, NULL)
--> NULL
select cast(s as struct<b: int, a: int>) c, cast(s as struct<b: int, a: int>).a d from values (named_struct('a', 1, 'b', 2)) t(s);
--> c: struct<b:int,a:int> | d: int
--> (1, 2) | 2
select cast(a as array<array<int>>) c from values (array(array('1', null), null)), (null) t(a);
--> c: array<array<int>>
--> NULL
--> [[1, NULL], NULL]
select cast(a as array<int>) c, try_cast(a as array<int>) d from values (array('1', 'x')) t(a);
--> error: CAST_INVALID_INPUT
--> with ANSI off:
--> c: array<int> | d: array<int>
--> [1, NULL] | [1, NULL]
select try_cast(a as array<tinyint>) d from values (array(1, 300)) t(a);
--> d: array<tinyint>
--> [1, NULL]
select cast(m as map<string, array<double>>) c from values (map(1, array(1), 2, null)), (null) t(m);
--> c: map<string,array<double>>
--> NULL
--> {"1": [1.0D], "2": NULL}
select cast(m as map<int, int>) c from values (map('1', 1)) t(m);
--> c: map<int,int>
--> {1: 1}
--> with ANSI off:
--> error: DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION
select cast(array() as array<date>) a, cast(map() as map<string, date>) b, cast(array(null) as array<struct<a: int>>) c;
--> a: array<date> | b: map<string,date> | c: array<struct<a:int>>
--> [] | {} | [NULL]
select cast(s as struct<a: int>) c from values (named_struct('a', 1, 'b', 2)) t(s);
--> error: DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION
select cast(a as int) c from values (array(1)) t(a);
--> error: DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION
select cast(s as array<int>) c from values ('[1]') t(s);
--> error: DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION
select try_cast(s as struct<a: int not null>) c from values (named_struct('a', 'x')) t(s);
--> error: DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION
select cast(a as array<struct<b: bigint>>) c, string(a) d from (select array(named_struct('a', id), null) a from range(2));
--> c: array<struct<b:bigint>> | d: string
--> [(0), NULL] | "[{0}, null]"
--> [(1), NULL] | "[{1}, null]"
select string(struct()) a, string(array(null)) b, string(map(1, null)) c, string(array('', null)) d, string(named_struct('a', x'41', 'A', 1)) e;
--> a: string | b: string | c: string | d: string | e: string
--> "{}" | "[null]" | "{1 -> null}" | "[, null]" | "{A, 1}"
