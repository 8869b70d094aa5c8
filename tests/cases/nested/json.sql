create temp view j as select * from values
  (1, '{"a": 1, "b": {"c": [1, 2.50, "x\\u00e9\\n", null], "d": null}, "e": "t\\"x", "f g": true}'),
  (2, '[{"a": 1}, {"a": [2, 3]}, {"b": 3}]'),
  (3, '{"a": 1.10, "e": 1e3, "b": {"c": [12345678901234567890123, 1e-7, -0, 1E20]}}'),
  (4, "{'a': 'single', 'e': \"it's\"}"),
  (5, '{"a": 1, "e": '), (6, null), (7, ''), (8, '"text"'),
  (9, '{"a": 1} trailing'),
  (10, '{"a": null, "a": 2, "e": 1, "e": 3}'),
  (11, '{"a": NaN}'), (12, '{"a": 1,}'), (13, '{"a": "tab\there", "b": {"c": ["\\u001f/\\/"]}}'),
  (14, '{"a": -0, "e": 12345678901234567890123, "b": {"c": [[1], [2, [3]]]}}'),
  (15, '[{"a": "only"}]'), (16, 'null'), (17, '{"a": "null", "e": -0.0, "b": {"c": ["s"]}}'), (18, '[1, [2]] x') t(id, s);
select id, get_json_object(s, '$.a') a, get_json_object(s, '$.e') e, get_json_object(s, '$.b') b, get_json_object(s, '$.b.c[1]') c1, get_json_object(s, '$.b.c[3]') c3, get_json_object(s, '$.b.d') d, get_json_object(s, "$['f g']") f, get_json_object(s, '$') whole from j;
--> id: int | a: string | e: string | b: string | c1: string | c3: string | d: string | f: string | whole: string
--> 1 | "1" | "t\"x" | "{\"c\":[1,2.5,\"xé\\n\",null],\"d\":null}" | "2.5" | "null" | NULL | "true" | "{\"a\":1,\"b\":{\"c\":[1,2.5,\"xé\\n\",null],\"d\":null},\"e\":\"t\\\"x\",\"f g\":true}"
--> 10 | "2" | "1" | NULL | NULL | NULL | NULL | NULL | "{\"a\":null,\"a\":2,\"e\":1,\"e\":3}"
--> 11 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 12 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 13 | "tab\there" | NULL | "{\"c\":[\"\\u001F//\"]}" | NULL | NULL | NULL | NULL | "{\"a\":\"tab\\there\",\"b\":{\"c\":[\"\\u001F//\"]}}"
--> 14 | "0" | "12345678901234567890123" | "{\"c\":[[1],[2,[3]]]}" | "[2,[3]]" | NULL | NULL | NULL | "{\"a\":0,\"e\":12345678901234567890123,\"b\":{\"c\":[[1],[2,[3]]]}}"
--> 15 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | "[{\"a\":\"only\"}]"
--> 16 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | "null"
--> 17 | "null" | "-0.0" | "{\"c\":[\"s\"]}" | NULL | NULL | NULL | NULL | "{\"a\":\"null\",\"e\":-0.0,\"b\":{\"c\":[\"s\"]}}"
--> 18 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | "[1,[2]]"
--> 2 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | "[{\"a\":1},{\"a\":[2,3]},{\"b\":3}]"
--> 3 | "1.1" | "1000.0" | "{\"c\":[12345678901234567890123,1.0E-7,0,1.0E20]}" | "1.0E-7" | "1.0E20" | NULL | NULL | "{\"a\":1.1,\"e\":1000.0,\"b\":{\"c\":[12345678901234567890123,1.0E-7,0,1.0E20]}}"
--> 4 | "single" | "it's" | NULL | NULL | NULL | NULL | NULL | "{\"a\":\"single\",\"e\":\"it's\"}"
--> 5 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 6 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 7 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 8 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | "text"
--> 9 | "1" | NULL | NULL | NULL | NULL | NULL | NULL | "{\"a\":1}"
select id, get_json_object(s, '$[*].a') a, get_json_object(s, '$.b.c[*]') b, get_json_object(s, '$.b.c[*][*]') c, get_json_object(s, '$[1].a[*]') d, get_json_object(s, '$.*') e, get_json_object(s, 'a') f, get_json_object(s, concat('$[', id - 2, ']')) g, get_json_object(s, '$[0].a') h, json_array_length(s), json_object_keys(s) from j;
--> id: int | a: string | b: string | c: string | d: string | e: string | f: string | g: string | h: string | json_array_length(s): int | json_object_keys(s): array<string>
--> 1 | NULL | "[1,2.5,\"xé\\n\",null]" | "[1,2.5,\"xé\\n\",null]" | NULL | NULL | NULL | NULL | NULL | NULL | ["a", "b", "e", "f g"]
--> 10 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | ["a", "a", "e", "e"]
--> 11 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 12 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 13 | NULL | "\"\\u001F//\"" | "[\"\\u001F//\"]" | NULL | NULL | NULL | NULL | NULL | NULL | ["a", "b"]
--> 14 | NULL | "[[1],[2,[3]]]" | "[1,2,3]" | NULL | NULL | NULL | NULL | NULL | NULL | ["a", "e", "b"]
--> 15 | "\"only\"" | NULL | NULL | NULL | NULL | NULL | NULL | "only" | 1 | NULL
--> 16 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 17 | NULL | "\"s\"" | "[\"s\"]" | NULL | NULL | NULL | NULL | NULL | NULL | ["a", "e", "b"]
--> 18 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | 2 | NULL
--> 2 | "[1,[2,3]]" | NULL | NULL | "[2,3]" | NULL | NULL | "{\"a\":1}" | "1" | 3 | NULL
--> 3 | NULL | "[12345678901234567890123,1.0E-7,0,1.0E20]" | "[12345678901234567890123,1.0E-7,0,1.0E20]" | NULL | NULL | NULL | NULL | NULL | NULL | ["a", "e", "b"]
--> 4 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | ["a", "e"]
--> 5 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 6 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 7 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 8 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 9 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | ["a"]
select id, json_tuple(s, 'a', 'e', 'b', string(null), 'a') from j;
--> id: int | c0: string | c1: string | c2: string | c3: string | c4: string
--> 1 | "1" | "t\"x" | "{\"c\":[1,2.5,\"xé\\n\",null],\"d\":null}" | NULL | "1"
--> 10 | "2" | "3" | NULL | NULL | "2"
--> 11 | NULL | NULL | NULL | NULL | NULL
--> 12 | NULL | NULL | NULL | NULL | NULL
--> 13 | "tab\there" | NULL | "{\"c\":[\"\\u001F//\"]}" | NULL | "tab\there"
--> 14 | "0" | "12345678901234567890123" | "{\"c\":[[1],[2,[3]]]}" | NULL | "0"
--> 15 | NULL | NULL | NULL | NULL | NULL
--> 16 | NULL | NULL | NULL | NULL | NULL
--> 17 | "null" | "-0.0" | "{\"c\":[\"s\"]}" | NULL | "null"
--> 18 | NULL | NULL | NULL | NULL | NULL
--> 2 | NULL | NULL | NULL | NULL | NULL
--> 3 | "1.1" | "1000.0" | "{\"c\":[12345678901234567890123,1.0E-7,0,1.0E20]}" | NULL | "1.1"
--> 4 | "single" | "it's" | NULL | NULL | "single"
--> 5 | NULL | NULL | NULL | NULL | NULL
--> 6 | NULL | NULL | NULL | NULL | NULL
--> 7 | NULL | NULL | NULL | NULL | NULL
--> 8 | NULL | NULL | NULL | NULL | NULL
--> 9 | "1" | NULL | NULL | NULL | "1"
select get_json_object('1x', '$') a, get_json_object('{"a":1e999}', '$.a') b, get_json_object('{"a":1}', '$. a') c, get_json_object('{"a":1}', '$.a ') d, get_json_object('{"a":"😀"}', '$') e, get_json_object('{"a":"😀"}', '$.a') f, get_json_object('{"a":12345678.5}', '$.a') g, get_json_object('{"a":[0.0005]}', '$.a') h, get_json_object('{"a":{"b":1},"a":{"c":2}}', '$.a.c') i, get_json_object('{"a$0(":1}', '$.a$0(') j, get_json_object('{"a":""}', '$.a') k, get_json_object('{"0":1}', '$[0]') l, get_json_object('[1]', '$.0') m;
--> a: string | b: string | c: string | d: string | e: string | f: string | g: string | h: string | i: string | j: string | k: string | l: string | m: string
--> NULL | "\"Infinity\"" | "1" | NULL | "{\"a\":\"\\uD83D\\uDE00\"}" | "😀" | "1.23456785E7" | "[5.0E-4]" | "2" | "1" | "" | NULL | NULL
select json_tuple('{"a": ["😀"], "b": "😀"}', 'a', 'b');
--> c0: string | c1: string
--> "[\"\\uD83D\\uDE00\"]" | "😀"
select json_tuple('{"a": 1}', 1);
--> error: DATATYPE_MISMATCH.NON_STRING_TYPE
select json_tuple('{"a": 1}');
--> error: WRONG_NUM_ARGS.WITHOUT_SUGGESTION
