-- Values as text.
select string(d) s from values (0d), (-0d), (1d), (0.001d), (0.00099d), (1e-4d), (1.25e-5d), (9999999.9d), (1e7d), (-12345678.9d), (1e15d), (1.5e16d), (1.7976931348623157e308d), (4.9e-324d), (0.1d + 0.2d), (double('nan')), (double('-inf')), (double('inf')), (null) t(d);
--> s: string
--> "-0.0"
--> "-1.23456789E7"
--> "-Infinity"
--> "0.0"
--> "0.001"
--> "0.30000000000000004"
--> "1.0"
--> "1.0E-4"
--> "1.0E15"
--> "1.0E7"
--> "1.25E-5"
--> "1.5E16"
--> "1.7976931348623157E308"
--> "4.9E-324"
--> "9.9E-4"
--> "9999999.9"
--> "Infinity"
--> "NaN"
--> NULL
select string(f) s from values (0.1f), (0.001f), (0.0001f), (1e7f), (16777216f), (1234567.8f), (3.4028234e38f), (1.4e-45f), (float('nan')), (null) t(f);
--> s: string
--> "0.001"
--> "0.1"
--> "1.0E-4"
--> "1.0E7"
--> "1.4E-45"
--> "1.6777216E7"
--> "1234567.8"
--> "3.4028235E38"
--> "NaN"
--> NULL
-- ansi: both
select string(d) a, string(cast(d as decimal(10,10))) b, string(cast(d as decimal(3,1))) c from values (0.0000000000), (0.5), (-0.05), (0.000001), (0.0000001), (-0.0000001234), (0.0000000001), (null) t(d);
--> a: string | b: string | c: string
--> "-0.0000001234" | "-0.0000001234" | "0.0"
--> "-0.0500000000" | "-0.0500000000" | "-0.1"
--> "0.0000000000" | "0.0000000000" | "0.0"
--> "0.0000000001" | "0.0000000001" | "0.0"
--> "0.0000001000" | "0.0000001000" | "0.0"
--> "0.0000010000" | "0.0000010000" | "0.0"
--> "0.5000000000" | "0.5000000000" | "0.5"
--> NULL | NULL | NULL
--> with ANSI off:
--> a: string | b: string | c: string
--> "-0.0500000000" | "-0.0500000000" | "-0.1"
--> "-1.234E-7" | "-1.234E-7" | "0.0"
--> "0.0000010000" | "0.0000010000" | "0.0"
--> "0.5000000000" | "0.5000000000" | "0.5"
--> "0E-10" | "0E-10" | "0.0"
--> "1.000E-7" | "1.000E-7" | "0.0"
--> "1E-10" | "1E-10" | "0.0"
--> NULL | NULL | NULL
select string(a) a, string(m) m, string(s) s from values (array(1.0d, null), map('a', array(1), 'b', null), named_struct('x', 1, 'y', named_struct('z', string(null)))), (array(), map(), named_struct('x', null, 'y', null)), (null, null, null) t(a, m, s);
--> a: string | m: string | s: string
--> "[1.0, null]" | "{a -> [1], b -> null}" | "{1, {null}}"
--> "[]" | "{}" | "{null, null}"
--> NULL | NULL | NULL
-- ansi: on
select string(d) d, string(timestamp(d)) t from values (date'2020-01-02'), (date'0001-01-01'), (date'0000-12-31'), (date'-0010-01-01'), (date'+10000-01-01'), (null) t(d);
--> d: string | t: string
--> "+10000-01-01" | "+10000-01-01 00:00:00"
--> "-0010-01-01" | "-0010-01-01 00:00:00"
--> "0000-12-31" | "0000-12-31 00:00:00"
--> "0001-01-01" | "0001-01-01 00:00:00"
--> "2020-01-02" | "2020-01-02 00:00:00"
--> NULL | NULL
select string(t) a, string(cast(t as timestamp_ntz)) b from values (timestamp'2020-01-02 03:04:00'), (timestamp'1969-12-31 23:59:59.120'), (timestamp'2020-01-02 03:04:05.000001'), (null) t(t);
--> a: string | b: string
--> "1969-12-31 23:59:59.12" | "1969-12-31 23:59:59.12"
--> "2020-01-02 03:04:00" | "2020-01-02 03:04:00"
--> "2020-01-02 03:04:05.000001" | "2020-01-02 03:04:05.000001"
--> NULL | NULL
select string(b) a, string(i) b from values (true, -1y), (false, null) t(b, i);
--> a: string | b: string
--> "false" | NULL
--> "true" | "-1"
select string(i) a, string(cast(i as interval year)) b, string(cast(i as interval month)) c from values (interval '1-2' year to month), (interval '-0-1' year to month), (null) t(i);
--> a: string | b: string | c: string
--> "INTERVAL '-0-1' YEAR TO MONTH" | "INTERVAL '0' YEAR" | "INTERVAL '-1' MONTH"
--> "INTERVAL '1-2' YEAR TO MONTH" | "INTERVAL '1' YEAR" | "INTERVAL '14' MONTH"
--> NULL | NULL | NULL
select string(i) a, string(cast(i as interval day)) b, string(cast(i as interval hour to minute)) c, string(cast(i as interval minute)) d, string(cast(i as interval second)) e, string(cast(i as interval day to hour)) f from values (interval '1 02:03:04.5' day to second), (interval '-0 00:00:01' day to second), (interval '0 00:00:10' day to second), (null) t(i);
--> a: string | b: string | c: string | d: string | e: string | f: string
--> "INTERVAL '-0 00:00:01' DAY TO SECOND" | "INTERVAL '0' DAY" | "INTERVAL '00:00' HOUR TO MINUTE" | "INTERVAL '00' MINUTE" | "INTERVAL '-01' SECOND" | "INTERVAL '0 00' DAY TO HOUR"
--> "INTERVAL '0 00:00:10' DAY TO SECOND" | "INTERVAL '0' DAY" | "INTERVAL '00:00' HOUR TO MINUTE" | "INTERVAL '00' MINUTE" | "INTERVAL '10' SECOND" | "INTERVAL '0 00' DAY TO HOUR"
--> "INTERVAL '1 02:03:04.5' DAY TO SECOND" | "INTERVAL '1' DAY" | "INTERVAL '26:03' HOUR TO MINUTE" | "INTERVAL '1563' MINUTE" | "INTERVAL '93784.5' SECOND" | "INTERVAL '1 02' DAY TO HOUR"
--> NULL | NULL | NULL | NULL | NULL | NULL
select string(cast(s as interval)) a from values ('1 year 2 months 3 days 4 hours 5 minutes 6.5 seconds'), ('-1 week'), ('0 days'), ('interval 10 seconds'), (null) t(s);
--> a: string
--> "-7 days"
--> "0 seconds"
--> "1 years 2 months 3 days 4 hours 5 minutes 6.5 seconds"
--> "10 seconds"
--> NULL
-- Java 17 keeps more digits of a large whole number than it needs.
select string(float(l)) a, string(double(l)) b, cast(double(l) as decimal(38,0)) c from values (63040072L), (123456789012L), (9007199254740994L), (-1234567890123456789L) t(l);
--> a: string | b: string | c: decimal(38,0)
--> "-1.23456794E18" | "-1.23456789012345677E18" | -1234567890123456770
--> "1.23456791E11" | "1.23456789012E11" | 123456789012
--> "6.3040072E7" | "6.3040072E7" | 63040072
--> "9.0071993E15" | "9.007199254740994E15" | 9007199254740994
select string(f) s from values (2729066.75f), (-31417.4375f), (393194.625f) t(f);
--> s: string
--> "-31417.438"
--> "2729066.8"
--> "393194.62"
