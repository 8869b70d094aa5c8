-- Casts among numbers, booleans, times and intervals.
create temp view doubles as select * from values (0d), (1.5d), (-1.9d), (2.5d), (1.005d), (0.125d), (127.9d), (300d), (2147483647.5d), (3e10d), (-3e10d), (9.223372036854775807e18d), (1e19d), (1e-7d), (1e300d), (double('nan')), (double('-inf')), (null) t(d);
create temp view decimals as select * from values (0.5), (-0.5), (127.99), (-128.99), (300.45), (9.995), (12345678901.125), (123456789012345678901234.567), (null) t(d);
create temp view longs as select * from values (0L), (-1L), (128L), (70000L), (4294967297L), (9223372036854775807L), (-9223372036854775808L), (null) t(l);
select d, try_cast(d as tinyint) a, try_cast(d as int) b, try_cast(d as bigint) c, try_cast(d as decimal(10,2)) e, try_cast(d as decimal(38,18)) f, float(d) g, boolean(d) h, try_cast(float(d) as decimal(20,10)) i from doubles;
--> d: double | a: tinyint | b: int | c: bigint | e: decimal(10,2) | f: decimal(38,18) | g: float | h: boolean | i: decimal(20,10)
--> -1.9D | -1 | -1 | -1 | -1.90 | -1.900000000000000000 | -1.9F | true | -1.8999999762
--> -30000000000.0D | NULL | NULL | -30000000000 | NULL | -30000000000.000000000000000000 | -30000000000.0F | true | NULL
--> -Infinity | NULL | NULL | NULL | NULL | NULL | -Infinity | true | NULL
--> 0.0D | 0 | 0 | 0 | 0.00 | 0.000000000000000000 | 0.0F | false | 0.0000000000
--> 0.125D | 0 | 0 | 0 | 0.13 | 0.125000000000000000 | 0.125F | true | 0.1250000000
--> 1.005D | 1 | 1 | 1 | 1.01 | 1.005000000000000000 | 1.005F | true | 1.0049999952
--> 1.5D | 1 | 1 | 1 | 1.50 | 1.500000000000000000 | 1.5F | true | 1.5000000000
--> 127.9D | 127 | 127 | 127 | 127.90 | 127.900000000000000000 | 127.9F | true | 127.9000015259
--> 1e+19D | NULL | NULL | NULL | NULL | 10000000000000000000.000000000000000000 | 1e+19F | true | NULL
--> 1e+300D | NULL | NULL | NULL | NULL | NULL | Infinity | true | NULL
--> 1e-07D | 0 | 0 | 0 | 0.00 | 0.000000100000000000 | 1e-07F | true | 0.0000001000
--> 2.5D | 2 | 2 | 2 | 2.50 | 2.500000000000000000 | 2.5F | true | 2.5000000000
--> 2147483647.5D | NULL | 2147483647 | 2147483647 | NULL | 2147483647.500000000000000000 | 2147483600.0F | true | 2147483648.0000000000
--> 300.0D | NULL | 300 | 300 | 300.00 | 300.000000000000000000 | 300.0F | true | 300.0000000000
--> 30000000000.0D | NULL | NULL | 30000000000 | NULL | 30000000000.000000000000000000 | 30000000000.0F | true | NULL
--> 9.223372036854776e+18D | NULL | NULL | 9223372036854775807 | NULL | 9223372036854776000.000000000000000000 | 9.223372e+18F | true | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> NaN | NULL | NULL | NULL | NULL | NULL | NaN | true | NULL
select d, try_cast(d as tinyint) a, try_cast(d as bigint) b, try_cast(d as decimal(3,2)) c, decimal(d / 1e20bd) e, double(d) f, float(d) g, boolean(d) h from decimals;
--> d: decimal(27,3) | a: tinyint | b: bigint | c: decimal(3,2) | e: decimal(10,0) | f: double | g: float | h: boolean
--> -0.500 | 0 | 0 | -0.50 | 0 | -0.5D | -0.5F | true
--> -128.990 | -128 | -128 | NULL | 0 | -128.99D | -128.99F | true
--> 0.500 | 0 | 0 | 0.50 | 0 | 0.5D | 0.5F | true
--> 12345678901.125 | NULL | 12345678901 | NULL | 0 | 12345678901.125D | 12345679000.0F | true
--> 123456789012345678901234.567 | NULL | NULL | NULL | 1235 | 1.2345678901234569e+23D | 1.2345679e+23F | true
--> 127.990 | 127 | 127 | NULL | 0 | 127.99D | 127.99F | true
--> 300.450 | NULL | 300 | NULL | 0 | 300.45D | 300.45F | true
--> 9.995 | 9 | 9 | NULL | 0 | 9.995D | 9.995F | true
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select l, try_cast(l as smallint) a, try_cast(l as decimal(10,2)) b, double(l) c, float(l) d from longs;
--> l: bigint | a: smallint | b: decimal(10,2) | c: double | d: float
--> -1 | -1 | -1.00 | -1.0D | -1.0F
--> -9223372036854775808 | NULL | NULL | -9.223372036854776e+18D | -9.223372e+18F
--> 0 | 0 | 0.00 | 0.0D | 0.0F
--> 128 | 128 | 128.00 | 128.0D | 128.0F
--> 4294967297 | NULL | NULL | 4294967297.0D | 4294967300.0F
--> 70000 | NULL | 70000.00 | 70000.0D | 70000.0F
--> 9223372036854775807 | NULL | NULL | 9.223372036854776e+18D | 9.223372e+18F
--> NULL | NULL | NULL | NULL | NULL
select int(b) a, double(b) b, cast(b as decimal(2,1)) c, try_cast(b as decimal(1,1)) d from values (true), (false), (null) t(b);
--> a: int | b: double | c: decimal(2,1) | d: decimal(1,1)
--> 0 | 0.0D | 0.0 | 0.0
--> 1 | 1.0D | 1.0 | NULL
--> NULL | NULL | NULL | NULL
select timestamp(i) a, timestamp(d) b, timestamp(m) c from values (1, 1.5d, 1.0000019), (-1, -1.5d, -1.0000019), (null, null, null) t(i, d, m);
--> a: timestamp | b: timestamp | c: timestamp
--> 1969-12-31T23:59:59Z | 1969-12-31T23:59:58.500000Z | 1969-12-31T23:59:58.999999Z
--> 1970-01-01T00:00:01Z | 1970-01-01T00:00:01.500000Z | 1970-01-01T00:00:01.000001Z
--> NULL | NULL | NULL
select bigint(t) a, double(t) b, cast(t as decimal(20,3)) c, date(t) d from values (timestamp'2020-01-02 03:04:05.6789'), (timestamp'1969-12-31 23:59:59.5'), (null) t(t);
--> a: bigint | b: double | c: decimal(20,3) | d: date
--> -1 | -0.5D | -0.500 | 1969-12-31
--> 1577934245 | 1577934245.6789D | 1577934245.679 | 2020-01-02
--> NULL | NULL | NULL | NULL
select int(y) a, bigint(d) b, cast(d as decimal(10,2)) c, int(cast(d as interval hour)) d, cast(y as decimal(5,1)) e from values (interval '1-2' year to month, interval '-1 02:03:04.555' day to second), (null, null) t(y, d);
--> a: int | b: bigint | c: decimal(10,2) | d: int | e: decimal(5,1)
--> 14 | -93784 | -93784.56 | -26 | 14.0
--> NULL | NULL | NULL | NULL | NULL
select cast(i as interval year) a, cast(i as interval hour to minute) b, cast(d as interval second) c, cast(d as interval day) d, cast(d as interval month) e from values (-3, 1.5000005), (null, null) t(i, d);
--> a: interval year | b: interval hour to minute | c: interval second | d: interval day | e: interval month
--> -36 | PT-180S | PT1.500001S | PT129600.0432S | 2
--> NULL | NULL | NULL | NULL | NULL
select cast(1.5 as int) a, cast(-1.5d as int) b, cast(1.005d as decimal(3,2)) c, cast(0.1f as decimal(12,11)) d, cast(0.1 as float) e, cast(5 as string) f, cast(null as date) g;
--> a: int | b: int | c: decimal(3,2) | d: decimal(12,11) | e: float | f: string | g: date
--> 1 | -1 | 1.01 | 0.10000000149 | 0.1F | "5" | NULL
-- ansi: off
select d, tinyint(d) a, smallint(d) b, int(d) c, bigint(d) e, int(float(d)) f, cast(d as decimal(4,2)) g from doubles;
--> d: double | a: tinyint | b: smallint | c: int | e: bigint | f: int | g: decimal(4,2)
--> -1.9D | -1 | -1 | -1 | -1 | -1 | -1.90
--> -30000000000.0D | 0 | 0 | -2147483648 | -30000000000 | -2147483648 | NULL
--> -Infinity | 0 | 0 | -2147483648 | -9223372036854775808 | -2147483648 | NULL
--> 0.0D | 0 | 0 | 0 | 0 | 0 | 0.00
--> 0.125D | 0 | 0 | 0 | 0 | 0 | 0.13
--> 1.005D | 1 | 1 | 1 | 1 | 1 | 1.01
--> 1.5D | 1 | 1 | 1 | 1 | 1 | 1.50
--> 127.9D | 127 | 127 | 127 | 127 | 127 | NULL
--> 1e+19D | -1 | -1 | 2147483647 | 9223372036854775807 | 2147483647 | NULL
--> 1e+300D | -1 | -1 | 2147483647 | 9223372036854775807 | 2147483647 | NULL
--> 1e-07D | 0 | 0 | 0 | 0 | 0 | 0.00
--> 2.5D | 2 | 2 | 2 | 2 | 2 | 2.50
--> 2147483647.5D | -1 | -1 | 2147483647 | 2147483647 | 2147483647 | NULL
--> 300.0D | 44 | 300 | 300 | 300 | 300 | NULL
--> 30000000000.0D | -1 | -1 | 2147483647 | 30000000000 | 2147483647 | NULL
--> 9.223372036854776e+18D | -1 | -1 | 2147483647 | 9223372036854775807 | 2147483647 | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> NaN | 0 | 0 | 0 | 0 | 0 | NULL
select d, tinyint(d) a, int(d) b, bigint(d) c, cast(d as decimal(3,2)) e from decimals;
--> d: decimal(27,3) | a: tinyint | b: int | c: bigint | e: decimal(3,2)
--> -0.500 | 0 | 0 | 0 | -0.50
--> -128.990 | -128 | -128 | -128 | NULL
--> 0.500 | 0 | 0 | 0 | 0.50
--> 12345678901.125 | 53 | -539222987 | 12345678901 | NULL
--> 123456789012345678901234.567 | -14 | 1821814770 | -7269072992350064654 | NULL
--> 127.990 | 127 | 127 | 127 | NULL
--> 300.450 | 44 | 300 | 300 | NULL
--> 9.995 | 9 | 9 | 9 | NULL
--> NULL | NULL | NULL | NULL | NULL
select l, tinyint(l) a, smallint(l) b, int(l) c, binary(l) d, binary(smallint(l)) e from longs;
--> l: bigint | a: tinyint | b: smallint | c: int | d: binary | e: binary
--> -1 | -1 | -1 | -1 | x'ffffffffffffffff' | x'ffff'
--> -9223372036854775808 | 0 | 0 | 0 | x'8000000000000000' | x'0000'
--> 0 | 0 | 0 | 0 | x'0000000000000000' | x'0000'
--> 128 | -128 | 128 | 128 | x'0000000000000080' | x'0080'
--> 4294967297 | 1 | 1 | 1 | x'0000000100000001' | x'0001'
--> 70000 | 112 | 4464 | 70000 | x'0000000000011170' | x'1170'
--> 9223372036854775807 | -1 | -1 | -1 | x'7fffffffffffffff' | x'ffff'
--> NULL | NULL | NULL | NULL | NULL | NULL
-- ansi: both
select int(d) c from values (3e10d) t(d);
--> error: CAST_OVERFLOW
--> with ANSI off:
--> c: int
--> 2147483647
select int(d) c from values (double('nan')) t(d);
--> error: CAST_OVERFLOW
--> with ANSI off:
--> c: int
--> 0
select tinyint(d) c from values (300.5) t(d);
--> error: CAST_OVERFLOW
--> with ANSI off:
--> c: tinyint
--> 44
select int(l) c from values (4294967297L) t(l);
--> error: CAST_OVERFLOW
--> with ANSI off:
--> c: int
--> 1
select cast(d as decimal(3,2)) c from values (9.995) t(d);
--> error: NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION
--> with ANSI off:
--> c: decimal(3,2)
--> NULL
select cast(d as decimal(3,2)) c from values (10d) t(d);
--> error: NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION
--> with ANSI off:
--> c: decimal(3,2)
--> NULL
select cast(d as decimal(3,2)) c from values (double('nan')) t(d);
--> c: decimal(3,2)
--> NULL
select timestamp(d) c from values (double('nan')) t(d);
--> error: CAST_INVALID_INPUT
--> with ANSI off:
--> c: timestamp
--> NULL
select smallint(t) c from values (timestamp'2020-01-02') t(t);
--> error: CAST_OVERFLOW
--> with ANSI off:
--> c: smallint
--> NULL
select tinyint(i) c from values (interval 300 days) t(i);
--> error: CAST_OVERFLOW
select cast(l as interval year) c from values (4294967297L) t(l);
--> error: CAST_OVERFLOW
select int(d) c from values (date'2020-01-02') t(d);
--> error: DATATYPE_MISMATCH.CAST_WITH_FUNC_SUGGESTION
--> with ANSI off:
--> c: int
--> NULL
select date(i) c from values (1) t(i);
--> error: DATATYPE_MISMATCH.CAST_WITH_FUNC_SUGGESTION
--> with ANSI off:
--> error: DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION
select boolean(t) a, timestamp(b) b from values (timestamp'2020-01-02', true) t(t, b);
--> error: DATATYPE_MISMATCH.CAST_WITH_CONF_SUGGESTION
--> with ANSI off:
--> a: boolean | b: timestamp
--> true | 1970-01-01T00:00:00.000001Z
select int(b) c from values (x'01') t(b);
--> error: DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION
select try_cast(1 / i as int) c from values (0) t(i);
--> error: DIVIDE_BY_ZERO
--> with ANSI off:
--> c: int
--> NULL
