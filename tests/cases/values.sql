-- One value of each type, at its edges, on its way out as Arrow.
select null as a, true as b, 127Y as c, -32768S as d, 2147483647 as e, 9223372036854775807L as f;
--> a: void | b: boolean | c: tinyint | d: smallint | e: int | f: bigint
--> NULL | true | 127 | -32768 | 2147483647 | 9223372036854775807
select 1.50 as a, -0.001 as b, cast(0 as decimal(38, 18)) as c, 99999999999999999999999999999999999999 as d;
--> a: decimal(3,2) | b: decimal(3,3) | c: decimal(38,18) | d: decimal(38,0)
--> 1.50 | -0.001 | 0.000000000000000000 | 99999999999999999999999999999999999999
select 0.1D as a, 0.1F as b, -0.0D as c, 1e300 as d, double('nan') as e, float('-inf') as f;
--> a: double | b: float | c: double | d: double | e: double | f: float
--> 0.1D | 0.1F | -0.0D | 1e+300D | NaN | -Infinity
select '' as a, 'NULL' as b, 'a | "b"\n' as c, 'é😀' as d, x'00ff' as e, x'' as f;
--> a: string | b: string | c: string | d: string | e: binary | f: binary
--> "" | "NULL" | "a | \"b\"\n" | "é😀" | x'00ff' | x''
select date'0001-01-01' as a, date'9999-12-31' as b, date'1582-10-10' as c;
--> a: date | b: date | c: date
--> 0001-01-01 | 9999-12-31 | 1582-10-10
select timestamp'1969-12-31 23:59:59.999999' as a, timestamp_ntz'2024-02-29 12:00:00' as b;
--> a: timestamp | b: timestamp_ntz
--> 1969-12-31T23:59:59.999999Z | 2024-02-29T12:00:00
select interval '-1-2' year to month as a, interval '1 02:03:04.5' day to second as b;
--> a: interval year to month | b: interval day to second
--> -14 | PT93784.5S
select array(1, null) as a, map('k', array(1.5D)) as b, named_struct('x', 1, 'y', null) as c;
--> a: array<int> | b: map<string,array<double>> | c: struct<x:int,y:void>
--> [1, NULL] | {"k": [1.5D]} | (1, NULL)
select cast(null as array<int>) as a, cast(null as map<int, int>) as b, cast(null as struct<x: int>) as c;
--> a: array<int> | b: map<int,int> | c: struct<x:int>
--> NULL | NULL | NULL
select array() as a, map() as b, array(array()) as c, array(null) as d;
--> a: array<void> | b: map<void,void> | c: array<array<void>> | d: array<void>
--> [] | {} | [[]] | [NULL]
select 1 as a, 2 as a;
--> a: int | a: int
--> 1 | 2
select 1 as a where false;
--> a: int

-- A timestamp is an instant, whatever the session's zone.
set spark.sql.session.timeZone=Asia/Kolkata;
--> key: string | value: string
--> "spark.sql.session.timeZone" | "Asia/Kolkata"
select timestamp'2024-01-01 00:00:00' as a, timestamp_ntz'2024-01-01 00:00:00' as b;
--> a: timestamp | b: timestamp_ntz
--> 2023-12-31T18:30:00Z | 2024-01-01T00:00:00

-- ansi: both
select cast('x' as int) as a;
--> error: CAST_INVALID_INPUT
--> with ANSI off:
--> a: int
--> NULL
select cast('1' as int) as a;
--> a: int
--> 1
