-- What `python -m judge.fuzz` has found, each cut down to its cause.
set time zone 'America/Los_Angeles';
--> key: string | value: string
--> "spark.sql.session.timeZone" | "America/Los_Angeles"
create temp view t as select * from values (0, 'a.b.c', '.', 2, timestamp_ntz'2021-03-14 02:30:00', timestamp'2021-03-14 03:00:00'), (1, 'ß€😀é', '€', -1, timestamp_ntz'2020-01-01', timestamp'2021-11-07 01:30:00'), (2, null, '', null, null, null) v(id, s, sep, n, ntz, ts);
select id, substring_index(s, sep, n), ntz - ts, ts - ntz from t;
--> id: int | substring_index(s, sep, n): string | (ntz - ts): interval day to second | (ts - ntz): interval day to second
--> 0 | "a.b" | PT-1800S | PT1800S
--> 1 | "😀é" | PT-58411800S | PT58411800S
--> 2 | NULL | NULL | NULL
select id, n < 99999999999999999999.5, n >= 99999999999999999999.5, -99999999999999999999.5 > n, -99999999999999999999.5 <= n from t;
--> id: int | true: boolean | false: boolean | false: boolean | true: boolean
--> 0 | true | false | false | true
--> 1 | true | false | false | true
--> 2 | true | false | false | true
select id, array_contains(filter(array(id), x -> x > 5), n) as a, map_contains_key(map_filter(map('a', id), (k, v) -> v > 5), s) as m from t;
--> id: int | a: boolean | m: boolean
--> 0 | false | false
--> 1 | false | false
--> 2 | NULL | NULL
-- gap: Spark rounds a decimal to 34 digits when it negates it
select - cast(concat('1234567890123456789012345678901234567', id) as decimal(38, 0)) as v from t;
--> v: decimal(38,0)
--> -12345678901234567890123456789012350000
--> -12345678901234567890123456789012350000
--> -12345678901234567890123456789012350000
-- gap: Java matches the empty string between the halves of a surrogate pair, and breaks the character
select regexp_replace(s, '\\s*', '_') as v from t where id = 1;
--> v: string
--> "_ß_€_?_?_é_"
-- gap: Spark skips an operand once the other is NULL, and Lochan raises its error
select cast(s as decimal(5, 1)) % cast(null as int) as v from t;
--> v: decimal(5,1)
--> NULL
--> NULL
--> NULL
create temp view lists as select * from values (0, array(1), struct(1 as n)), (1, array(int(null)), struct(int(null) as n)), (2, null, null), (3, array(2), struct(2 as n)) v(id, a, r);
select id, cast(null as array<int>) in (select a from lists) as k, a in (select a from lists where id < 2) as x, a in (select a from lists where id < 3) as y, a in (select a from lists where id > 9) as z from lists;
--> id: int | k: boolean | x: boolean | y: boolean | z: boolean
--> 0 | NULL | true | true | false
--> 1 | NULL | true | true | false
--> 2 | NULL | false | false | false
--> 3 | NULL | false | false | false
select id, r in (select r from lists where id < 2) as x, r in (select r from lists where id < 3) as y, r in (select r from lists where id > 9) as z from lists;
--> id: int | x: boolean | y: boolean | z: boolean
--> 0 | true | true | false
--> 1 | true | true | false
--> 2 | false | false | false
--> 3 | false | false | false
select id from lists where a not in (select a from lists where id = 0);
--> id: int
--> 1
--> 3
select id from lists where a not in (select a from lists where id in (0, 2));
--> id: int
-- ansi: both
select null in (select id from lists) as a, null not in (select id from lists) as b, cast(null as int) in (select id from lists where id > 9) as c, null not in (select id from lists where id > 9) as d;
--> a: boolean | b: boolean | c: boolean | d: boolean
--> NULL | NULL | false | true
--> with ANSI off:
--> a: boolean | b: boolean | c: boolean | d: boolean
--> NULL | NULL | NULL | NULL
