create temp view d as select * from values (date'2020-02-29'), (date'2021-01-03'), (date'1969-12-31'), (date'0001-01-01'), (null) t(d);
create temp view t as select * from values (timestamp'2021-11-07 09:30:15.123456'), (timestamp'2021-11-07 08:30:00'), (timestamp'1969-12-31 23:59:59.999999'), (timestamp'2021-01-01 03:00:00'), (null) t(t);
select year(d), quarter(d), month(d), day(d), dayofmonth(d), dayofweek(d), weekday(d), dayofyear(d), weekofyear(d), last_day(d), hour(d) from d;
--> year(d): int | quarter(d): int | month(d): int | day(d): int | dayofmonth(d): int | dayofweek(d): int | weekday(d): int | dayofyear(d): int | weekofyear(d): int | last_day(d): date | hour(d): int
--> 1 | 1 | 1 | 1 | 1 | 2 | 0 | 1 | 1 | 0001-01-31 | 0
--> 1969 | 4 | 12 | 31 | 31 | 4 | 2 | 365 | 1 | 1969-12-31 | 0
--> 2020 | 1 | 2 | 29 | 29 | 7 | 5 | 60 | 9 | 2020-02-29 | 0
--> 2021 | 1 | 1 | 3 | 3 | 1 | 6 | 3 | 53 | 2021-01-31 | 0
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select extract(year from d), extract(yearofweek from d), extract(dow from d), extract(dow_iso from d), extract(doy from d), date_part('W', d), datepart('qtr', d), extract(second from d), date_part(null, d) from d;
--> extract(year FROM d): int | extract(yearofweek FROM d): int | extract(dow FROM d): int | extract(dow_iso FROM d): int | extract(doy FROM d): int | date_part(W, d): int | datepart(qtr FROM d): int | extract(second FROM d): decimal(8,6) | date_part(NULL, d): double
--> 1 | 1 | 2 | 1 | 1 | 1 | 1 | 0.000000 | NULL
--> 1969 | 1970 | 4 | 3 | 365 | 1 | 4 | 0.000000 | NULL
--> 2020 | 2020 | 7 | 6 | 60 | 9 | 1 | 0.000000 | NULL
--> 2021 | 2020 | 1 | 7 | 3 | 53 | 1 | 0.000000 | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select extract(year from y), extract(month from y), extract(day from s), extract(hour from s), extract(minute from s), extract(second from s) from values (interval '-2-11' year to month, interval '-3 04:05:06.7' day to second), (null, null) t(y, s);
--> extract(year FROM y): int | extract(month FROM y): tinyint | extract(day FROM s): int | extract(hour FROM s): tinyint | extract(minute FROM s): tinyint | extract(second FROM s): decimal(8,6)
--> -2 | -11 | -3 | -4 | -5 | -6.700000
--> NULL | NULL | NULL | NULL | NULL | NULL
select extract(century from d) from d;
--> error: INVALID_EXTRACT_FIELD
select extract(second from interval '1' day);
--> error: INVALID_EXTRACT_FIELD
select date_add(d, 1), dateadd(d, 40Y), date_sub(d, -365), date_add(d, '2'), datediff(d, '2020-01-01'), date_diff(d, d), add_months(d, 12), add_months(d, 2), date_add(d, null) from d;
--> date_add(d, 1): date | date_add(d, 40): date | date_sub(d, -365): date | date_add(d, 2): date | datediff(d, 2020-01-01): int | date_diff(d, d): int | add_months(d, 12): date | add_months(d, 2): date | date_add(d, NULL): date
--> 0001-01-02 | 0001-02-10 | 0002-01-01 | 0001-01-03 | -737424 | 0 | 0002-01-01 | 0001-03-01 | NULL
--> 1970-01-01 | 1970-02-09 | 1970-12-31 | 1970-01-02 | -18263 | 0 | 1970-12-31 | 1970-02-28 | NULL
--> 2020-03-01 | 2020-04-09 | 2021-02-28 | 2020-03-02 | 59 | 0 | 2021-02-28 | 2020-04-29 | NULL
--> 2021-01-04 | 2021-02-12 | 2022-01-03 | 2021-01-05 | 368 | 0 | 2022-01-03 | 2021-03-03 | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select date_add(d, 1L) from d;
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select trunc(d, 'year'), trunc(d, 'MM'), trunc(d, 'week'), trunc(d, 'quarter'), trunc(d, 'day'), trunc(d, null) from d;
--> trunc(d, year): date | trunc(d, MM): date | trunc(d, week): date | trunc(d, quarter): date | trunc(d, day): date | trunc(d, NULL): date
--> 0001-01-01 | 0001-01-01 | 0001-01-01 | 0001-01-01 | NULL | NULL
--> 1969-01-01 | 1969-12-01 | 1969-12-29 | 1969-10-01 | NULL | NULL
--> 2020-01-01 | 2020-02-01 | 2020-02-24 | 2020-01-01 | NULL | NULL
--> 2021-01-01 | 2021-01-01 | 2020-12-28 | 2021-01-01 | NULL | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL
select u, trunc(date'2020-05-17', u) a, date_trunc(u, timestamp'2020-05-17 01:02:03.456789') b from values ('YY'), ('mon'), ('dd'), ('Hour'), ('millisecond'), ('x'), (null) t(u);
--> u: string | a: date | b: timestamp
--> "Hour" | NULL | 2020-05-17T01:00:00Z
--> "YY" | 2020-01-01 | 2020-01-01T00:00:00Z
--> "dd" | NULL | 2020-05-17T00:00:00Z
--> "millisecond" | NULL | 2020-05-17T01:02:03.456000Z
--> "mon" | 2020-05-01 | 2020-05-01T00:00:00Z
--> "x" | NULL | NULL
--> NULL | NULL | NULL
select current_date() = to_date(now()) a, current_timestamp() = now() b, typeof(localtimestamp()) c, curdate() = current_date d;
--> a: boolean | b: boolean | c: string | d: boolean
--> true | true | "timestamp_ntz" | true
-- ansi: both
select to_date(s), to_timestamp(s), to_timestamp_ntz(s), year(s), minute(s) from values ('2020-01-02 03:04:05'), ('2020-1'), (null) t(s);
--> to_date(s): date | to_timestamp(s): timestamp | to_timestamp_ntz(s): timestamp_ntz | year(s): int | minute(s): int
--> 2020-01-01 | 2020-01-01T00:00:00Z | 2020-01-01T00:00:00 | 2020 | 0
--> 2020-01-02 | 2020-01-02T03:04:05Z | 2020-01-02T03:04:05 | 2020 | 4
--> NULL | NULL | NULL | NULL | NULL
select to_date(s) from values ('x') t(s);
--> error: CAST_INVALID_INPUT
--> with ANSI off:
--> to_date(s): date
--> NULL
select to_timestamp(s) from values ('x') t(s);
--> error: CAST_INVALID_INPUT
--> with ANSI off:
--> to_timestamp(s): timestamp
--> NULL
select try_to_timestamp(s), to_timestamp(1), to_timestamp(timestamp_ntz'2020-01-01 00:00:00') n from values ('x') t(s);
--> try_to_timestamp(s): timestamp | to_timestamp(1): timestamp | n: timestamp
--> NULL | 1970-01-01T00:00:01Z | 2020-01-01T00:00:00Z
select to_date(i) from values (2020) t(i);
--> to_date(i): date
--> 2020-01-01
select year(1);
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select timestamp_seconds(i), timestamp_millis(i), timestamp_micros(i), timestamp_seconds(i / 8), timestamp_seconds(i * 0.001) from values (-1), (1600000001), (null) t(i);
--> timestamp_seconds(i): timestamp | timestamp_millis(i): timestamp | timestamp_micros(i): timestamp | timestamp_seconds((i / 8)): timestamp | timestamp_seconds((i * 0.001)): timestamp
--> 1969-12-31T23:59:59Z | 1969-12-31T23:59:59.999000Z | 1969-12-31T23:59:59.999999Z | 1969-12-31T23:59:59.875000Z | 1969-12-31T23:59:59.999000Z
--> 2020-09-13T12:26:41Z | 1970-01-19T12:26:40.001000Z | 1970-01-01T00:26:40.000001Z | 1976-05-03T19:33:20.125000Z | 1970-01-19T12:26:40.001000Z
--> NULL | NULL | NULL | NULL | NULL
select timestamp_seconds(d) from values (double('nan')), (-1.0000005D) t(d);
--> timestamp_seconds(d): timestamp
--> 1969-12-31T23:59:59Z
--> NULL
select timestamp_seconds(l) from values (9223372036854775807L) t(l);
--> error: (no class)
-- ansi: on
select hour(t), minute(t), second(t), extract(second from t), unix_micros(t), date_trunc('day', t), date_trunc('second', t), date_trunc('week', t) from t;
--> hour(t): int | minute(t): int | second(t): int | extract(second FROM t): decimal(8,6) | unix_micros(t): bigint | date_trunc(day, t): timestamp | date_trunc(second, t): timestamp | date_trunc(week, t): timestamp
--> 23 | 59 | 59 | 59.999999 | -1 | 1969-12-31T00:00:00Z | 1969-12-31T23:59:59Z | 1969-12-29T00:00:00Z
--> 3 | 0 | 0 | 0.000000 | 1609470000000000 | 2021-01-01T00:00:00Z | 2021-01-01T03:00:00Z | 2020-12-28T00:00:00Z
--> 8 | 30 | 0 | 0.000000 | 1636273800000000 | 2021-11-07T00:00:00Z | 2021-11-07T08:30:00Z | 2021-11-01T00:00:00Z
--> 9 | 30 | 15 | 15.123456 | 1636277415123456 | 2021-11-07T00:00:00Z | 2021-11-07T09:30:15Z | 2021-11-01T00:00:00Z
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
create temp view u as select timestamp_micros(m) t from values (1636277415123456), (1636273800000000), (-1), (1609470000000000), (null) t(m);
set time zone 'America/Los_Angeles';
--> key: string | value: string
--> "spark.sql.session.timeZone" | "America/Los_Angeles"
select year(t), day(t), hour(t), to_date(t), date_add(t, 1), date_trunc('year', t), date_trunc('day', t), date_trunc('hour', t), date_trunc('minute', t) from u;
--> year(t): int | day(t): int | hour(t): int | to_date(t): date | date_add(t, 1): date | date_trunc(year, t): timestamp | date_trunc(day, t): timestamp | date_trunc(hour, t): timestamp | date_trunc(minute, t): timestamp
--> 1969 | 31 | 15 | 1969-12-31 | 1970-01-01 | 1969-01-01T08:00:00Z | 1969-12-31T08:00:00Z | 1969-12-31T23:00:00Z | 1969-12-31T23:59:00Z
--> 2020 | 31 | 19 | 2020-12-31 | 2021-01-01 | 2020-01-01T08:00:00Z | 2020-12-31T08:00:00Z | 2021-01-01T03:00:00Z | 2021-01-01T03:00:00Z
--> 2021 | 7 | 1 | 2021-11-07 | 2021-11-08 | 2021-01-01T08:00:00Z | 2021-11-07T07:00:00Z | 2021-11-07T08:00:00Z | 2021-11-07T08:30:00Z
--> 2021 | 7 | 1 | 2021-11-07 | 2021-11-08 | 2021-01-01T08:00:00Z | 2021-11-07T07:00:00Z | 2021-11-07T09:00:00Z | 2021-11-07T09:30:00Z
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
set time zone '+05:30';
--> key: string | value: string
--> "spark.sql.session.timeZone" | "+05:30"
select hour(t), minute(t), date_trunc('hour', t), hour(timestamp_ntz'2020-01-01 03:00:00') n from u;
--> hour(t): int | minute(t): int | date_trunc(hour, t): timestamp | n: int
--> 14 | 0 | 2021-11-07T08:30:00Z | 3
--> 15 | 0 | 2021-11-07T09:30:00Z | 3
--> 5 | 29 | 1969-12-31T23:30:00Z | 3
--> 8 | 30 | 2021-01-01T02:30:00Z | 3
--> NULL | NULL | NULL | 3
select extract(year from i), extract(month from i), extract(day from i), extract(hour from i), extract(minute from i), extract(second from i) from (select make_interval(0, n, 0, 3, 50, 61, 1.5) i from values (14), (null) t(n));
--> extract(year FROM i): int | extract(month FROM i): tinyint | extract(day FROM i): int | extract(hour FROM i): tinyint | extract(minute FROM i): tinyint | extract(second FROM i): decimal(8,6)
--> 1 | 2 | 5 | 3 | 1 | 1.500000
--> NULL | NULL | NULL | NULL | NULL | NULL
-- ansi: both
select make_interval(), make_interval(n, 1, 2), make_interval(0, 0, 0, 0, n, 0, 0.000001) from values (-3), (null) t(n);
--> make_interval(0, 0, 0, 0, 0, 0, 0.000000): interval | make_interval(n, 1, 2, 0, 0, 0, 0.000000): interval | make_interval(0, 0, 0, 0, n, 0, 0.000001): interval
--> P0D | NULL | NULL
--> P0D | P-35M14D | PT-10799.999999S
select make_interval(n) from values (2147483647) t(n);
--> error: ARITHMETIC_OVERFLOW
--> with ANSI off:
--> make_interval(n, 0, 0, 0, 0, 0, 0.000000): interval
--> NULL
