-- A NUL as a replacement drops the character.
select translate(s, a, b) t, translate('abc', 'ab', concat(chr(0), 'x')) u from values ('aab', 'aab', concat('y', chr(0), chr(0))), (concat('a', chr(0)), 'a', chr(0)), ('aa', 'aa', concat(chr(0), 'y')), ('abc', 'ab', 'x'), ('a', 'a', null) t(s, a, b);
--> t: string | u: string
--> "" | "xc"
--> "\u0000" | "xc"
--> "xc" | "xc"
--> "yy" | "xc"
--> NULL | "xc"
select mask('ªǅ²Ⅷʰⓐ Ⓐé٣ßǈ') a, format_string('%c', 55357) b;
--> a: string | b: string
--> "ªǅ²Ⅷʰⓐ Ⓐxnxǈ" | "?"
select slice(a, 2, n) a, slice(a, 1, n) b, slice(a, -1, n) c, slice(a, 2, n - 1) d from values (array(1, 2, 3), 2147483647) t(a, n);
--> a: array<int> | b: array<int> | c: array<int> | d: array<int>
--> [] | [1, 2, 3] | [] | [2, 3]
select hex(try_url_decode(s)) a from values ('%+1'), ('%-1'), ('%-0'), ('%+'), ('%ed%a0%80%ed%b0'), ('%ed%a0a'), ('%ED%A0%C3%A9'), ('%ed%9f%bf') t(s);
--> a: string
--> "00"
--> "01"
--> "ED9FBF"
--> "EFBFBD61"
--> "EFBFBDC3A9"
--> "EFBFBDEFBFBD"
--> NULL
--> NULL
select conv(s, 3, 7) a, conv(s, 36, 10) b, conv(s, 8, 16) c, conv(s, 16, 36) d, conv(s, 10, 3) e from values ('1201'), ('0'), ('zZ9'), ('19'), ('7fffffffffx'), ('é'), ('1é'), ('1\n'), ('-12'), (' 12'), ('999999999999') t(s);
--> a: string | b: string | c: string | d: string | e: string
--> "0" | "0" | "0" | "0" | "0"
--> "0" | "0" | "0" | "0" | "0"
--> "0" | "1218440915568415773" | "0" | "1NV4OW75W9" | "10112121011201102102111000"
--> "0" | "27160034126182125" | "7" | "70JYF0U7" | "21"
--> "0" | "46629" | "0" | "0" | "0"
--> "1" | "1" | "1" | "1" | "1"
--> "1" | "1" | "1" | "1" | "1"
--> "1" | "45" | "1" | "P" | "201"
--> "45012021522523134134564" | "18446744073709551578" | "FFFFFFFFFFFFFFF6" | "3W5E11264SGRY" | "11112220022122120101211020120210210211111"
--> "5" | "38" | "A" | "I" | "110"
--> "64" | "49249" | "281" | "3K1" | "1122111"
select conv('ffffffffffffffff', 16, 36) a, conv('9223372036854775808', 10, 7) b, conv('3w5e11264sgsf', 36, 10) c, conv('1777777777777777777777', 8, 2) d;
--> a: string | b: string | c: string | d: string
--> "3W5E11264SGSF" | "22341010611245052052301" | "18446744073709551615" | "1111111111111111111111111111111111111111111111111111111111111111"
select percentile(x, 0.5, n) a, percentile(x, array(0.25, 1), 2) b from values (interval 1 day, 1), (interval 3 day, 2) t(x, n);
--> a: interval day to second | b: array<interval day to second>
--> PT259200S | [PT86400S, PT259200S]
select year(try_make_timestamp(292000, 1, 1, 0, 0, 0)) a, year(try_to_timestamp('294246', 'y')) b, year(try_to_timestamp('-290307', 'y')) c;
--> a: int | b: int | c: int
--> 292000 | 294246 | -290307
-- Java reads the digits of other scripts in integers and decimals, but not in doubles.
select try_to_number('١٢', '99') a, try_to_number('１.５', '9.9') b, try_to_number('𝟙', '9') c, from_json('{"a":"１.５"}', 'a decimal(3,1)') d;
--> a: decimal(2,0) | b: decimal(2,1) | c: decimal(1,0) | d: struct<a:decimal(3,1)>
--> 12 | 1.5 | NULL | (1.5)
select from_csv('１２,١.٥,１２.５,-１,𝟙,一,一', 'a int, b decimal(3,1), c double, d bigint, e int, f int, g decimal(3,1)') a;
--> a: struct<a:int,b:decimal(3,1),c:double,d:bigint,e:int,f:int,g:decimal(3,1)>
--> (12, 1.5, NULL, -1, NULL, NULL, NULL)
select schema_of_csv('１２,１.５,１２３４５６７８９０１２,+１,一,𝟙,１２３４５６７８９０１２３４５６７８９０１２') a;
--> a: string
--> "STRUCT<_c0: INT, _c1: STRING, _c2: BIGINT, _c3: INT, _c4: STRING, _c5: STRING, _c6: DECIMAL(22,0)>"
-- A mark belongs to a word only after a letter or a digit.
select regexp_replace(s, r'\b', '|') a, regexp_replace(s, r'\B', '|') b, regexp_replace(s, r'(?U)\b', '|') c from values ('e\u0301 \u0301a ² Ⅷx'), ('_\u0301 1\u0301\u0301 \u0301\u0301 a\u20dd'), ('नमस्ते दुनियां में'), ('I \u2764\ufe0fyou'), ('a\u200d²é_‿'), ('') t(s);
--> a: string | b: string | c: string
--> "" | "|" | ""
--> "|I| ❤️|you|" | "I |❤|️y|o|u" | "|I| ❤|️you|"
--> "|_|́ |1́́| ́́ |a|⃝" | "_́| 1|́|́ |́|́| a⃝|" | "|_́| |1́́| |́́| |a⃝|"
--> "|a|\u200d²|é_|‿" | "a\u200d|²é|_‿|" | "|a\u200d|²|é_‿|"
--> "|é| ́|a| ² Ⅷ|x|" | "e|́ |́a |²| |Ⅷx" | "|é| |́a| ² |Ⅷx|"
--> "|नमस्ते| |दुन|ि|य|ां |में|" | "न|म|स|्|त|े द|ु|निया|ं| म|े|ं" | "|नमस्ते| |दुनियां| |में|"
-- Half of a surrogate pair, as in a text that was cut short.
select get_json_object(j, '$.a') a, get_json_object(j, '$.b') b, get_json_object(j, '$') c, t.* from values ('{"a":"x\\ud83d","b":1}'), ('{"a":"\\ud83d\\ude00","b":["\\ud83d"]}'), ('{"\\ud83d":1,"b":2}'), ('{"\\u0061":null,"a":2}'), ('{"a":1,"\\u0061":2}') v(j) lateral view json_tuple(j, 'a', 'b') t;
--> a: string | b: string | c: string | c0: string | c1: string
--> "1" | NULL | "{\"a\":1,\"a\":2}" | "2" | NULL
--> "2" | NULL | "{\"a\":null,\"a\":2}" | "2" | NULL
--> "😀" | "[\"\\uD83D\"]" | "{\"a\":\"\\uD83D\\uDE00\",\"b\":[\"\\uD83D\"]}" | "😀" | "[\"\\uD83D\"]"
--> NULL | "1" | "{\"a\":\"x\\uD83D\",\"b\":1}" | NULL | NULL
--> NULL | "2" | "{\"\\uD83D\":1,\"b\":2}" | NULL | "2"
-- DuckDB's own errors are guarded too.
select k is not null and map(k, 1)[k] = 1 a from values (1), (null) t(k);
--> a: boolean
--> false
--> true
select x < 10 and x * x > 0 a from values (cast(1 as decimal(38,0))), (cast(1e30 as decimal(38,0))) t(x);
--> a: boolean
--> false
--> true
select x < 100 and timestamp_seconds(x) > timestamp'1960-01-01' a, x > 100 or from_unixtime(x) > '1' b from values (1L), (9000000000000000000L) t(x);
--> a: boolean | b: boolean
--> false | true
--> true | true
select x < 100 and date_add(date'2020-01-01', x) > date'1960-01-01' a, x < 100 and date'2020-01-01' + x > date'1960-01-01' b from values (1), (2147483647) t(x);
--> a: boolean | b: boolean
--> false | false
--> true | true
select from_json(j, 'a tinyint') a from values ('{"a":127}'), ('{"a":128}'), ('{"a":255}'), ('{"a":256}'), ('{"a":-128}'), ('{"a":-129}') t(j);
--> a: struct<a:tinyint>
--> (-1)
--> (-128)
--> (-128)
--> (127)
--> (NULL)
--> (NULL)
select nullif(id + 1, floor(rand(1) * 3)) a from range(0, 3, 1, 1);
--> a: bigint
--> 2
--> 3
--> NULL
