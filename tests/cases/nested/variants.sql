create temp view j as select id, parse_json(s) v from values
  (1, '{"b": [1, 2.50, "x", null], "a": 1, "c": {"d": null, "e": 1e3}}'),
  (2, '[1, {"a": 300}]'), (3, 'null'), (4, null), (5, '"12"'), (6, '1.50'), (7, 'true'),
  (8, '{"a": "2020-01-02", "b": [], "A": 12345678901234567890}'), (9, '3000000000'), (10, '{}') t(id, s);
select id, cast(v as string), is_variant_null(v), schema_of_variant(v), variant_get(v, '$.a', 'string'), try_variant_get(v, '$.a', 'int'), try_variant_get(v, '$.a', 'date'), is_variant_null(variant_get(v, '$.c.d')), variant_get(v, '$.b[1]', 'double'), variant_get(v, '$["c"]', 'map<string,double>'), try_variant_get(v, '$.b', 'array<int>'), try_cast(v as int) i, try_cast(v as boolean) b, try_cast(v as struct<a:string,z:int>) s, try_cast(v as decimal(5,1)) d, variant_get(v, concat('$[', abs(id - 2), ']'), 'int') e, v is null from j;
--> id: int | v: string | is_variant_null(v): boolean | schema_of_variant(v): string | variant_get(v, $.a): string | try_variant_get(v, $.a): int | try_variant_get(v, $.a): date | is_variant_null(variant_get(v, $.c.d)): boolean | variant_get(v, $.b[1]): double | variant_get(v, $["c"]): map<string,double> | try_variant_get(v, $.b): array<int> | i: int | b: boolean | s: struct<a:string,z:int> | d: decimal(5,1) | e: int | (v IS NULL): boolean
--> 1 | "{\"a\":1,\"b\":[1,2.5,\"x\",null],\"c\":{\"d\":null,\"e\":1000.0}}" | false | "OBJECT<a: BIGINT, b: ARRAY<VARIANT>, c: OBJECT<d: VOID, e: DOUBLE>>" | "1" | 1 | NULL | true | 2.5D | {"d": NULL, "e": 1000.0D} | [1, 2, NULL, NULL] | NULL | NULL | ("1", NULL) | NULL | NULL | false
--> 10 | "{}" | false | "OBJECT<>" | NULL | NULL | NULL | false | NULL | NULL | NULL | NULL | NULL | (NULL, NULL) | NULL | NULL | false
--> 2 | "[1,{\"a\":300}]" | false | "ARRAY<VARIANT>" | NULL | NULL | NULL | false | NULL | NULL | NULL | NULL | NULL | NULL | NULL | 1 | false
--> 3 | NULL | true | "VOID" | NULL | NULL | NULL | false | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | false
--> 4 | NULL | false | NULL | NULL | NULL | NULL | false | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | true
--> 5 | "12" | false | "STRING" | NULL | NULL | NULL | false | NULL | NULL | NULL | 12 | NULL | NULL | 12.0 | NULL | false
--> 6 | "1.5" | false | "DECIMAL(2,1)" | NULL | NULL | NULL | false | NULL | NULL | NULL | 1 | true | NULL | 1.5 | NULL | false
--> 7 | "true" | false | "BOOLEAN" | NULL | NULL | NULL | false | NULL | NULL | NULL | 1 | true | NULL | 1.0 | NULL | false
--> 8 | "{\"A\":12345678901234567890,\"a\":\"2020-01-02\",\"b\":[]}" | false | "OBJECT<A: DECIMAL(20,0), a: STRING, b: ARRAY<VOID>>" | "2020-01-02" | NULL | 2020-01-02 | false | NULL | NULL | [] | NULL | NULL | ("2020-01-02", NULL) | NULL | NULL | false
--> 9 | "3000000000" | false | "BIGINT" | NULL | NULL | NULL | false | NULL | NULL | NULL | NULL | true | NULL | NULL | NULL | false
select schema_of_variant_agg(v) a, schema_of_variant_agg(v) filter (where id in (1, 8)) b, schema_of_variant_agg(v) filter (where id in (6, 9)) c, schema_of_variant_agg(v) filter (where id = 4) d from j;
--> a: string | b: string | c: string | d: string
--> "VARIANT" | "OBJECT<A: DECIMAL(20,0), a: VARIANT, b: ARRAY<VARIANT>, c: OBJECT<d: VOID, e: DOUBLE>>" | "DECIMAL(21,1)" | "VOID"
select id, pos, key, cast(value as string) from j, lateral variant_explode(v);
--> id: int | pos: int | key: string | value: string
--> 1 | 0 | "a" | "1"
--> 1 | 1 | "b" | "[1,2.5,\"x\",null]"
--> 1 | 2 | "c" | "{\"d\":null,\"e\":1000.0}"
--> 2 | 0 | NULL | "1"
--> 2 | 1 | NULL | "{\"a\":300}"
--> 8 | 0 | "A" | "12345678901234567890"
--> 8 | 1 | "a" | "2020-01-02"
--> 8 | 2 | "b" | "[]"
select id, pos, key, cast(value as string) from j, lateral variant_explode_outer(v);
--> id: int | pos: int | key: string | value: string
--> 1 | 0 | "a" | "1"
--> 1 | 1 | "b" | "[1,2.5,\"x\",null]"
--> 1 | 2 | "c" | "{\"d\":null,\"e\":1000.0}"
--> 10 | NULL | NULL | NULL
--> 2 | 0 | NULL | "1"
--> 2 | 1 | NULL | "{\"a\":300}"
--> 3 | NULL | NULL | NULL
--> 4 | NULL | NULL | NULL
--> 5 | NULL | NULL | NULL
--> 6 | NULL | NULL | NULL
--> 7 | NULL | NULL | NULL
--> 8 | 0 | "A" | "12345678901234567890"
--> 8 | 1 | "a" | "2020-01-02"
--> 8 | 2 | "b" | "[]"
--> 9 | NULL | NULL | NULL
select id, v:a::string, v:b[0]::int, v:['c'].e::double from j;
--> id: int | a: string | b: int | e: double
--> 1 | "1" | 1 | 1000.0D
--> 10 | NULL | NULL | NULL
--> 2 | NULL | NULL | NULL
--> 3 | NULL | NULL | NULL
--> 4 | NULL | NULL | NULL
--> 5 | NULL | NULL | NULL
--> 6 | NULL | NULL | NULL
--> 7 | NULL | NULL | NULL
--> 8 | "2020-01-02" | NULL | NULL
--> 9 | NULL | NULL | NULL
select cast(x as string), schema_of_variant(x) from (select explode(array(cast(1 as variant), cast(1.20 as variant), cast(1.5f as variant), cast(1e10 as variant), cast('a' as variant), cast(date'2020-01-02' as variant), cast(timestamp'2020-01-02 03:04:05.6' as variant), cast(timestamp_ntz'2020-01-02 03:04:05' as variant), cast(x'4142' as variant), cast(array(1, null) as variant), to_variant_object(named_struct('z', x'4142', 'd', date'2020-01-02', 't', timestamp'2020-01-02 03:04:05.6', 'n', timestamp_ntz'2020-01-02 03:04:05', 'f', 0.1f, 'm', map('k', double('NaN')), 'v', parse_json('[1]'))), try_parse_json('{'), try_parse_json('{"a":1,"a":2}'), try_parse_json('1 2'), parse_json('[0.00, 100, 1.0e0, -0, 0.001, 100.0]'))) x);
--> x: string | schema_of_variant(x): string
--> "1" | "BIGINT"
--> "1" | "BIGINT"
--> "1.0E10" | "DOUBLE"
--> "1.2" | "DECIMAL(2,1)"
--> "1.5" | "FLOAT"
--> "2020-01-02 03:04:05" | "TIMESTAMP_NTZ"
--> "2020-01-02 03:04:05.6" | "TIMESTAMP"
--> "2020-01-02" | "DATE"
--> "AB" | "BINARY"
--> "[0,100,1.0,0,0.001,100]" | "ARRAY<DOUBLE>"
--> "[1,null]" | "ARRAY<BIGINT>"
--> "a" | "STRING"
--> "{\"d\":\"2020-01-02\",\"f\":0.1,\"m\":{\"k\":\"NaN\"},\"n\":\"2020-01-02 03:04:05\",\"t\":\"2020-01-02 03:04:05.6+00:00\",\"v\":[1],\"z\":\"QUI=\"}" | "OBJECT<d: DATE, f: FLOAT, m: OBJECT<k: DOUBLE>, n: TIMESTAMP_NTZ, t: TIMESTAMP, v: ARRAY<BIGINT>, z: BINARY>"
--> NULL | NULL
--> NULL | NULL
select try_cast(v as string) s, try_cast(v as boolean) b, try_cast(v as tinyint) y, try_cast(v as bigint) l, try_cast(v as float) f, try_cast(v as double) d, try_cast(v as decimal(4,1)) n, try_cast(v as date) t, try_cast(v as timestamp) z, try_cast(v as timestamp_ntz) w, try_cast(v as binary) x from (select explode(array(parse_json('-1.95'), parse_json('0.5'), parse_json('300'), parse_json('2.5e0'), parse_json('0.00000001'), parse_json('false'), parse_json('" 1 "'), parse_json('"2020-01-02 03:04:05"'), parse_json('1e300'), parse_json('99999999999999'), cast(1.1f as variant), cast(date'2020-01-02' as variant), cast(timestamp'2020-01-02 03:04:05.6' as variant), cast(timestamp_ntz'2020-01-02 03:04:05' as variant), cast(x'41' as variant))) v);
--> s: string | b: boolean | y: tinyint | l: bigint | f: float | d: double | n: decimal(4,1) | t: date | z: timestamp | w: timestamp_ntz | x: binary
--> " 1 " | true | 1 | 1 | 1.0F | 1.0D | 1.0 | NULL | NULL | NULL | x'203120'
--> "-1.95" | true | -1 | -1 | -1.95F | -1.95D | -2.0 | NULL | 1969-12-31T23:59:58.050000Z | NULL | NULL
--> "0.00000001" | true | 0 | 0 | 1e-08F | 1e-08D | 0.0 | NULL | 1970-01-01T00:00:00Z | NULL | NULL
--> "0.5" | true | 0 | 0 | 0.5F | 0.5D | 0.5 | NULL | 1970-01-01T00:00:00.500000Z | NULL | NULL
--> "1.0E300" | true | NULL | NULL | Infinity | 1e+300D | NULL | NULL | NULL | NULL | NULL
--> "1.1" | true | 1 | 1 | 1.1F | 1.100000023841858D | 1.1 | NULL | 1970-01-01T00:00:01.100000Z | NULL | NULL
--> "2.5" | true | 2 | 2 | 2.5F | 2.5D | 2.5 | NULL | 1970-01-01T00:00:02.500000Z | NULL | NULL
--> "2020-01-02 03:04:05" | NULL | NULL | NULL | NULL | NULL | NULL | 2020-01-02 | 2020-01-02T03:04:05Z | 2020-01-02T03:04:05 | NULL
--> "2020-01-02 03:04:05" | NULL | NULL | NULL | NULL | NULL | NULL | 2020-01-02 | 2020-01-02T03:04:05Z | 2020-01-02T03:04:05 | x'323032302d30312d30322030333a30343a3035'
--> "2020-01-02 03:04:05.6" | NULL | NULL | 1577934245 | 1577934200.0F | 1577934245.6D | NULL | 2020-01-02 | 2020-01-02T03:04:05.600000Z | 2020-01-02T03:04:05.600000 | NULL
--> "2020-01-02" | NULL | NULL | NULL | NULL | NULL | NULL | 2020-01-02 | 2020-01-02T00:00:00Z | 2020-01-02T00:00:00 | NULL
--> "300" | true | NULL | 300 | 300.0F | 300.0D | 300.0 | NULL | 1970-01-01T00:05:00Z | NULL | NULL
--> "99999999999999" | true | NULL | 99999999999999 | 100000000000000.0F | 99999999999999.0D | NULL | NULL | NULL | NULL | NULL
--> "A" | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | x'41'
--> "false" | false | 0 | 0 | 0.0F | 0.0D | 0.0 | NULL | NULL | NULL | NULL
select cast(cast(v as map<string,variant>) as string) a, cast(cast(v as struct<a:variant,b:array<variant>,z:variant>) as string) b, is_variant_null(cast(v as struct<a:variant>).a) c, is_variant_null(variant_get(v, '$.b', 'array<variant>')[0]) d, is_variant_null(variant_get(v, '$.b[0]')) e, variant_get(v, '$.b[1]') is null f, cast(array(v) as string) g, schema_of_variant(parse_json('[{"a b": 1}, {"c": 0.5}, {"c": 22.25}]')) h from (select parse_json('{"a": null, "b": [null]}') v);
--> a: string | b: string | c: boolean | d: boolean | e: boolean | f: boolean | g: string | h: string
--> "{a -> null, b -> [null]}" | "{null, [null], null}" | true | true | true | true | "[{\"a\":null,\"b\":[null]}]" | "ARRAY<OBJECT<`a b`: BIGINT, c: DECIMAL(4,2)>>"
select s, cast(try_parse_json(s) as string) j from values (''), ('1x'), ('truex'), ('[1]x'), ('NaN'), ('1e999'), ('"😀\\u0001"'), ("{'a':1}"), ('-0.0'), ('-9223372036854775808'), ('0.000000000000000000000000000000000000001') t(s);
--> s: string | j: string
--> "" | NULL
--> "-0.0" | "0"
--> "-9223372036854775808" | "-9223372036854775808"
--> "0.000000000000000000000000000000000000001" | "1.0E-39"
--> "1e999" | "Infinity"
--> "1x" | NULL
--> "NaN" | NULL
--> "[1]x" | "[1]"
--> "\"😀\\u0001\"" | "😀\u0001"
--> "truex" | NULL
--> "{'a':1}" | NULL
-- ansi: both
select cast(parse_json('"x"') as int);
--> error: INVALID_VARIANT_CAST
-- ansi: on
select to_json(v) a, to_json(struct(v)) b from (select parse_json('{"k": [1.50, "😀"]}') v);
--> a: string | b: string
--> "{\"k\":[1.5,\"😀\"]}" | "{\"v\":{\"k\":[1.5,\"😀\"]}}"
select parse_json('{');
--> error: MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION
select parse_json('{"a": 1, "a": 2}');
--> error: MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION
select variant_get(parse_json('"x"'), '$', 'int');
--> error: INVALID_VARIANT_CAST
select variant_get(parse_json('1'), 'a', 'int');
--> error: INVALID_VARIANT_GET_PATH
select cast(named_struct('a', 1) as variant);
--> error: DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION
select to_variant_object(1);
--> error: DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION
