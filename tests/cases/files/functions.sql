-- JSON and CSV text in columns.
create temp view j as select * from values (1, '{"a":1,"b":"x","c":[1,2],"d":{"e":"2020-01-02"}}'), (2, '{"a":"1","b":{"k": 1.10},"c":[1,"x"],"d":{"e":"no"}}'), (3, '{"a":1'), (4, ''), (5, null), (6, '[{"a":1},{"a":2}]'), (7, "{'a':3000000000,'b':1e2}"), (8, 'null'), (9, '{"A":1,"c":null,"d":""}'), (10, '[{"a":1}]'), (11, '[]'), (12, '{"a":1,"b":"x","c":') t(id, s);
select id, from_json(s, 'a int, b string, c array<int>, d struct<e:date>, _corrupt_record string') from j;
--> id: int | from_json(s): struct<a:int,b:string,c:array<int>,d:struct<e:date>,_corrupt_record:string>
--> 1 | (1, "x", [1, 2], (2020-01-02), NULL)
--> 10 | (NULL, NULL, NULL, NULL, "[{\"a\":1}]")
--> 11 | (NULL, NULL, NULL, NULL, "[]")
--> 12 | (NULL, NULL, NULL, NULL, "{\"a\":1,\"b\":\"x\",\"c\":")
--> 2 | (NULL, "{\"k\":1.1}", NULL, (NULL), "{\"a\":\"1\",\"b\":{\"k\": 1.10},\"c\":[1,\"x\"],\"d\":{\"e\":\"no\"}}")
--> 3 | (NULL, NULL, NULL, NULL, "{\"a\":1")
--> 4 | NULL
--> 5 | NULL
--> 6 | (NULL, NULL, NULL, NULL, "[{\"a\":1},{\"a\":2}]")
--> 7 | (NULL, "100.0", NULL, NULL, "{'a':3000000000,'b':1e2}")
--> 8 | (NULL, NULL, NULL, NULL, "null")
--> 9 | (NULL, NULL, NULL, NULL, "{\"A\":1,\"c\":null,\"d\":\"\"}")
select id, from_json(s, 'array<struct<a:bigint>>') as a, from_json(s, 'map<string,string>') from j;
--> id: int | a: array<struct<a:bigint>> | entries: map<string,string>
--> 1 | [(1)] | {"a": "1", "b": "x", "c": "[1,2]", "d": "{\"e\":\"2020-01-02\"}"}
--> 10 | [(1)] | NULL
--> 11 | [] | NULL
--> 12 | NULL | NULL
--> 2 | [(NULL)] | {"a": "1", "b": "{\"k\":1.1}", "c": "[1,\"x\"]", "d": "{\"e\":\"no\"}"}
--> 3 | NULL | NULL
--> 4 | NULL | NULL
--> 5 | NULL | NULL
--> 6 | [(1), (2)] | NULL
--> 7 | [(3000000000)] | {"a": "3000000000", "b": "100.0"}
--> 8 | NULL | NULL
--> 9 | [(NULL)] | {"A": "1", "c": NULL, "d": ""}
select from_json(s, 'a int', map('mode', 'FAILFAST')) from j;
--> error: MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION
select from_json(s, 'int') from j;
--> error: DATATYPE_MISMATCH.INVALID_JSON_SCHEMA
select from_json(s, s) from j;
--> error: INVALID_SCHEMA.NON_STRING_LITERAL
select from_json(s, 'a int', map('mode', 'DROPMALFORMED')) from j;
--> error: PARSE_MODE_UNSUPPORTED
select from_json(s, 'map<int,int>') from j;
--> error: DATATYPE_MISMATCH.INVALID_JSON_MAP_KEY_TYPE
select from_json('{"t":"26/08/2015","f":"NaN","l":["2020-01-02",null],"n":[1.255]}', 't timestamp, f float, l array<date>, n array<decimal(3,2)>', map('timestampFormat', 'dd/MM/yyyy')) as a, from_json('{"a":1}', '{"type":"struct","fields":[{"name":"a","type":"long","nullable":false,"metadata":{}}]}') as b, from_json('[1,null]', schema_of_json('[1]')) as c;
--> a: struct<t:timestamp,f:float,l:array<date>,n:array<decimal(3,2)>> | b: struct<a:bigint> | c: array<bigint>
--> (2015-08-26T00:00:00Z, NaN, [2020-01-02, NULL], [1.26]) | (1) | [1, NULL]
select schema_of_json('[{"col":01, "b c":{"x":[], "y":{}}}]', map('allowNumericLeadingZeros', 'true')), schema_of_json('{"b":1.5,"a":[1,"x"],"c":null}') as b, schema_of_json('1') as c, schema_of_json('') as d, schema_of_json('{}') as e;
--> schema_of_json([{"col":01, "b c":{"x":[], "y":{}}}]): string | b: string | c: string | d: string | e: string
--> "ARRAY<STRUCT<`b c`: STRUCT<x: ARRAY<STRING>>, col: BIGINT>>" | "STRUCT<a: ARRAY<STRING>, b: DOUBLE, c: STRING>" | "BIGINT" | "STRING" | "STRUCT<>"
select to_json(named_struct('id', id, 's', s, 'n', named_struct('x', nullif(id, 1)))), to_json(array(map(s is null, id / 3), null)) as b from j where id in (1, 5);
--> to_json(named_struct(id, id, s, s, n, named_struct(x, nullif(id, 1)))): string | b: string
--> "{\"id\":1,\"s\":\"{\\\"a\\\":1,\\\"b\\\":\\\"x\\\",\\\"c\\\":[1,2],\\\"d\\\":{\\\"e\\\":\\\"2020-01-02\\\"}}\",\"n\":{}}" | "[{\"false\":0.3333333333333333},null]"
--> "{\"id\":5,\"n\":{\"x\":5}}" | "[{\"true\":1.6666666666666667},null]"
select to_json(named_struct('t', timestamp'2015-08-26 01:02:03', 'i', interval 1 day, 'y', interval '1-2' year to month, 'v', null, 'f', float('-inf')), map('timestampFormat', 'dd/MM/yyyy')) as a, to_json(map(named_struct('a', 1), named_struct('b', 2))) as b, to_json(map(date'2020-01-02', 1)) as c;
--> a: string | b: string | c: string
--> "{\"t\":\"26/08/2015\",\"i\":\"INTERVAL '1' DAY\",\"y\":\"INTERVAL '1-2' YEAR TO MONTH\",\"f\":\"-Infinity\"}" | "{\"[1]\":{\"b\":2}}" | "{\"18263\":1}"
select to_json(1);
--> error: DATATYPE_MISMATCH.INVALID_JSON_SCHEMA
create temp view c as select * from values ('1,0.8,x'), ('x,,"a,b"'), (''), (null), ('1'), ('1,2,3,4') t(s);
select s, from_csv(s, 'a int, b double, c string, _corrupt_record string') from c;
--> s: string | from_csv(s): struct<a:int,b:double,c:string,_corrupt_record:string>
--> "" | (NULL, NULL, NULL, NULL)
--> "1" | (1, NULL, NULL, "1")
--> "1,0.8,x" | (1, 0.8D, "x", NULL)
--> "1,2,3,4" | (1, 2.0D, "3", "1,2,3,4")
--> "x,,\"a,b\"" | (NULL, NULL, "a,b", "x,,\"a,b\"")
--> NULL | NULL
select from_csv(s, 'a int', map('mode', 'FAILFAST')) from c;
--> error: MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION
select schema_of_csv('1,abc,2.5,,true,2020-01-02'), schema_of_csv('1|2', map('sep', '|')) as b;
--> schema_of_csv(1,abc,2.5,,true,2020-01-02): string | b: string
--> "STRUCT<_c0: INT, _c1: STRING, _c2: DOUBLE, _c3: STRING, _c4: BOOLEAN, _c5: DATE>" | "STRUCT<_c0: INT, _c1: INT>"
select to_csv(named_struct('s', s, 'n', 1.50, 'd', date'2020-01-02')) from c;
--> to_csv(named_struct(s, s, n, 1.50, d, DATE '2020-01-02')): string
--> ",1.50,2020-01-02"
--> "1,1.50,2020-01-02"
--> "\"1,0.8,x\",1.50,2020-01-02"
--> "\"1,2,3,4\",1.50,2020-01-02"
--> "\"\",1.50,2020-01-02"
--> "\"x,,\\\"a,b\\\"\",1.50,2020-01-02"
select to_csv(named_struct('a', array(1, null), 'm', map('k', 1), 's', named_struct('x', 'y'))) as a;
--> a: string
--> "\"[1,]\",{k -> 1},{y}"
select to_json(parse_json(s)) as a, to_json(named_struct('v', parse_json(s))) as b from values ('{"k":[1,"x"]}'), ('"x"'), (null) t(s);
--> a: string | b: string
--> "\"x\"" | "{\"v\":\"x\"}"
--> "{\"k\":[1,\"x\"]}" | "{\"v\":{\"k\":[1,\"x\"]}}"
--> NULL | "{}"
