-- Implicit casts.
create temp view v as select * from values (1y, 2, 3L, 1.5f, 2.5d, 1.25, '2', date'2020-01-02', timestamp'2020-01-02 03:00:00', timestamp_ntz'2020-01-02 04:00:00', '2020-01-02', true) t(y, i, l, f, d, m, s, dt, ts, ntz, ds, b);
-- ansi: both
select coalesce(y, l) a, coalesce(i, f) b, coalesce(m, l) c, coalesce(m, f) d, coalesce(dt, ts) e, coalesce(dt, ntz) f, coalesce(ntz, ts) g, coalesce(null, null) h from v;
--> a: bigint | b: double | c: decimal(22,2) | d: double | e: timestamp | f: timestamp_ntz | g: timestamp | h: void
--> 1 | 2.0D | 1.25 | 1.25D | 2020-01-02T00:00:00Z | 2020-01-02T00:00:00 | 2020-01-02T04:00:00Z | NULL
--> with ANSI off:
--> a: bigint | b: float | c: decimal(22,2) | d: double | e: timestamp | f: timestamp_ntz | g: timestamp | h: void
--> 1 | 2.0F | 1.25 | 1.25D | 2020-01-02T00:00:00Z | 2020-01-02T00:00:00 | 2020-01-02T04:00:00Z | NULL
select coalesce(i, s) a, coalesce(s, m) b, coalesce(dt, ds) c, coalesce(s, i, d) d from v;
--> a: bigint | b: double | c: date | d: double
--> 2 | 2.0D | 2020-01-02 | 2.0D
--> with ANSI off:
--> a: string | b: string | c: string | d: string
--> "2" | "2" | "2020-01-02" | "2"
select coalesce(b, 'true') a from v;
--> a: boolean
--> true
--> with ANSI off:
--> error: DATATYPE_MISMATCH.DATA_DIFF_TYPES
select coalesce(i, dt, s) a from v;
--> error: DATATYPE_MISMATCH.DATA_DIFF_TYPES
--> with ANSI off:
--> a: string
--> "2"
select coalesce(i, b) a from v;
--> error: DATATYPE_MISMATCH.DATA_DIFF_TYPES
select coalesce(array(i), array(m)) a, coalesce(map(y, i), map(l, d)) b, coalesce(named_struct('a', i), named_struct('A', l)) c, coalesce(array(i), array(s)) d from v;
--> a: array<decimal(12,2)> | b: map<bigint,double> | c: struct<a:bigint> | d: array<bigint>
--> [2.00] | {1: 2.0D} | (2) | [2]
--> with ANSI off:
--> a: array<decimal(12,2)> | b: map<bigint,double> | c: struct<a:bigint> | d: array<string>
--> [2.00] | {1: 2.0D} | (2) | ["2"]
select coalesce(named_struct('a', i), named_struct('b', i)) a from v;
--> error: DATATYPE_MISMATCH.DATA_DIFF_TYPES
select coalesce(cast(m as decimal(38,30)), cast(m as decimal(30,0))) a from v;
--> a: decimal(38,8)
--> 1.25000000
select s = i a, s > m b, s < d c, dt = ds d, ts > ds e, dt < ts f, ntz > ts g, b = 'true' h, f = m i, s = null j from v;
--> a: boolean | b: boolean | c: boolean | d: boolean | e: boolean | f: boolean | g: boolean | h: boolean | i: boolean | j: boolean
--> true | true | true | true | true | true | true | true | false | NULL
select '1.5' = y a from v;
--> error: CAST_INVALID_INPUT
--> with ANSI off:
--> a: boolean
--> true
select b = 1 a, 0.0 <=> b b from v;
--> error: DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
--> with ANSI off:
--> a: boolean | b: boolean
--> true | false
select s + i a, s * m b, s / i c, -s d, s % l e, abs(s) f from v;
--> a: bigint | b: double | c: double | d: double | e: bigint | f: double
--> 4 | 2.5D | 1.0D | -2.0D | 2 | 2.0D
--> with ANSI off:
--> a: double | b: double | c: double | d: double | e: double | f: double
--> 4.0D | 2.5D | 1.0D | -2.0D | 2.0D | 2.0D
select s + s a from v;
--> error: DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE
--> with ANSI off:
--> a: double
--> 4.0D
select s div i a from v;
--> a: bigint
--> 1
--> with ANSI off:
--> error: DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
select i in ('2', 3) a, s in (2.0, 3) b, dt in ('2020-1-2') c from v;
--> a: boolean | b: boolean | c: boolean
--> true | true | true
--> with ANSI off:
--> a: boolean | b: boolean | c: boolean
--> true | false | false
select i + b a from v;
--> error: DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
select b + b a from v;
--> error: DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE
select dt = i a from v;
--> error: DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
select not 'true' a, b and 'true' b from v;
--> a: boolean | b: boolean
--> false | true
--> with ANSI off:
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select if('true', 1, 2) a;
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
