create temp view v as select * from values
  (1, map('a', 1, 'b', null), map('c', 3L), array('x', 'y'), array(1, null), 'a:1,bx,cy:2:3,:'),
  (2, map(), map('z', 1L), array(), array(), ''),
  (3, null, map(), null, array(1), null) t(id, m, n, k, w, s);
select id, map_concat(m, n), map_concat(), map_contains_key(m, 'b'), map_from_arrays(k, w), map_from_entries(map_entries(m)), map_from_entries(array(struct(id, s), if(id = 1, null, struct(id + 1 as id, s)))) e, str_to_map(s), str_to_map(s, ',[bc]*'), str_to_map(s, ';', ',') from v;
--> id: int | map_concat(m, n): map<string,bigint> | map_concat(): map<string,string> | map_contains_key(m, b): boolean | map_from_arrays(k, w): map<string,int> | map_from_entries(map_entries(m)): map<string,int> | e: map<int,string> | str_to_map(s, ,, :): map<string,string> | str_to_map(s, ,[bc]*, :): map<string,string> | str_to_map(s, ;, ,): map<string,string>
--> 1 | {"a": 1, "b": NULL, "c": 3} | {} | true | {"x": 1, "y": NULL} | {"a": 1, "b": NULL} | NULL | {"a": "1", "bx": NULL, "cy": "2:3", "": ""} | {"a": "1", "x": NULL, "y": "2:3", "": ""} | {"a:1": "bx,cy:2:3,:"}
--> 2 | {"z": 1} | {} | false | {} | {} | {2: "", 3: ""} | {"": NULL} | {"": NULL} | {"": NULL}
--> 3 | NULL | {} | NULL | NULL | NULL | {3: NULL, 4: NULL} | NULL | NULL | NULL
select map_contains_key(map(1, 2), 1.0) a, map_contains_key(map(1, 2), 3L) b;
--> a: boolean | b: boolean
--> true | false
select map_contains_key(map(1, 2), '1');
--> error: DATATYPE_MISMATCH.MAP_FUNCTION_DIFF_TYPES
select map_concat(map(1, 2), null) a;
--> error: DATATYPE_MISMATCH.MAP_CONCAT_DIFF_TYPES
select map_from_entries(null) a;
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select map_from_arrays(null, null) a;
--> a: map<void,void>
--> NULL
select map_contains_key(map(1, 2), null);
--> error: DATATYPE_MISMATCH.NULL_TYPE
select map_concat(m, m) from v;
--> error: DUPLICATED_MAP_KEY
select map_concat(map(1, 2), array(1));
--> error: DATATYPE_MISMATCH.MAP_CONCAT_DIFF_TYPES
select map_from_arrays(array(1, 2), array(1));
--> error: _LEGACY_ERROR_TEMP_2128
select map_from_arrays(array(1, null), array(1, 2));
--> error: NULL_MAP_KEY
select map_from_entries(array(1));
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select str_to_map('a:1,a:2');
--> error: DUPLICATED_MAP_KEY
set spark.sql.mapKeyDedupPolicy=LAST_WIN;
--> key: string | value: string
--> "spark.sql.mapKeyDedupPolicy" | "LAST_WIN"
select id, map(1, 'a', 2, 'b', id, 'c') a, map_concat(m, n, map('a', 9)) b, map_from_arrays(array(1, 2, 1), array(1, 2, null)) c, map_from_entries(array((1, 2), (id + 0, 3))) d, str_to_map('a:1,b:2,a:3') e, transform_keys(m, (k, v) -> 0) f from v;
--> id: int | a: map<int,string> | b: map<string,bigint> | c: map<int,int> | d: map<int,int> | e: map<string,string> | f: map<int,int>
--> 1 | {1: "c", 2: "b"} | {"a": 9, "b": NULL, "c": 3} | {1: NULL, 2: 2} | {1: 3} | {"a": "3", "b": "2"} | {0: NULL}
--> 2 | {1: "a", 2: "c"} | {"z": 1, "a": 9} | {1: NULL, 2: 2} | {1: 2, 2: 3} | {"a": "3", "b": "2"} | {}
--> 3 | {1: "a", 2: "b", 3: "c"} | NULL | {1: NULL, 2: 2} | {1: 2, 3: 3} | {"a": "3", "b": "2"} | NULL
select map_from_arrays(array(1, null), array(1, 2));
--> error: NULL_MAP_KEY
