create temp view v as select * from values (date'2020-01-31', timestamp'2020-01-31 12:00:00.5', timestamp_ntz'2020-03-31 01:00:00', interval '1-1' year to month, interval '1 02:00:00' day to second, 3), (null, null, null, null, null, null) t(d, ts, ntz, ym, dt, i);
-- ansi: both
select d + i, i + d, d - 1y, d + interval 2 days, d - interval 1 hour, d + ym, d - ym, ym + d, d + dt, d - date'2020-01-01' from v;
--> date_add(d, i): date | date_add(d, i): date | date_sub(d, 1): date | date_add(d, extractansiintervaldays(INTERVAL '2' DAY)): date | d - INTERVAL '01' HOUR: timestamp | d + ym: date | d - ym: date | d + ym: date | d + dt: timestamp | (d - DATE '2020-01-01'): interval day
--> 2020-02-03 | 2020-02-03 | 2020-01-30 | 2020-02-02 | 2020-01-30T23:00:00Z | 2021-02-28 | 2018-12-31 | 2021-02-28 | 2020-02-01T02:00:00Z | PT2592000S
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select ts + ym, ts - dt, dt + ts, ntz - ym, ntz + dt, ts - ntz, ts - d, d - ntz, ntz - ntz from v;
--> ts + ym: timestamp | ts - dt: timestamp | ts + dt: timestamp | ntz - ym: timestamp_ntz | ntz + dt: timestamp_ntz | (ts - ntz): interval day to second | (ts - d): interval day to second | (d - ntz): interval day to second | (ntz - ntz): interval day to second
--> 2021-02-28T12:00:00.500000Z | 2020-01-30T10:00:00.500000Z | 2020-02-01T14:00:00.500000Z | 2019-02-28T01:00:00 | 2020-04-01T03:00:00 | PT-5144399.5S | PT43200.5S | PT-5187600S | P0D
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select ym + ym, dt - interval 1 minute, interval 1 year + interval 1 month, -ym, abs(-dt), ym * i, i * dt, ym / 2, dt / 7, ym * 1.5, dt * 0.5d, ym / -2.0, dt / 1.5d, dt div interval 1 hour from v;
--> (ym + ym): interval year to month | (dt - INTERVAL '01' MINUTE): interval day to second | (INTERVAL '1' YEAR + INTERVAL '1' MONTH): interval year to month | (- ym): interval year to month | abs((- dt)): interval day to second | (ym * i): interval year to month | (dt * i): interval day to second | (ym / 2): interval year to month | (dt / 7): interval day to second | (ym * 1.5): interval year to month | (dt * 0.5): interval day to second | (ym / -2.0): interval year to month | (dt / 1.5): interval day to second | (dt div INTERVAL '01' HOUR): bigint
--> 26 | PT93540S | 13 | -13 | PT93600S | 39 | PT280800S | 7 | PT13371.428571S | 20 | PT46800S | -7 | PT62400S | 26
--> NULL | NULL | 13 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select d + null a, ts - null b, null + dt c, d - null d, null - d e, ym * null f from v;
--> a: timestamp | b: interval day to second | c: interval day to second | d: interval day | e: interval day | f: interval year to month
--> NULL | NULL | NULL | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL
select '2020-01-01' + dt a, '2020-01-01' - d b, ts - '2020-01-01' c, dt * '2' d from v;
--> a: string | b: interval day | c: interval day to second | d: interval day to second
--> "2020-01-02 02:00:00" | PT-2592000S | PT2635200.5S | PT187200S
--> NULL | NULL | NULL | NULL
--> with ANSI off:
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select d - '2020-01-01' a from v;
--> a: interval day
--> NULL
--> PT2592000S
--> with ANSI off:
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select d + '1' a from v;
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select d + 1L a from v;
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select d + d a from v;
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select ts + 1 a from v;
--> error: DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
select ym + dt a from v;
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select ym / 0 a from v;
--> error: INTERVAL_DIVIDED_BY_ZERO
select ym * 2147483647 a from v;
--> error: (no class)
select interval 2147483647 months + ym a from v;
--> error: INTERVAL_ARITHMETIC_OVERFLOW.WITH_SUGGESTION
select try_add(interval 2147483647 months, ym) a, try_divide(dt, 0) b, try_multiply(ym, 2147483647) c, try_add(d, i) d from v;
--> a: interval year to month | b: interval day to second | c: interval year to month | d: date
--> NULL | NULL | NULL | 2020-02-03
--> NULL | NULL | NULL | NULL
select string(c + c) a, string(-c) b, string(c * 1.5) c, string(c / 2) d, ts + c e, ntz - c f from (select *, cast('1 month 1 day 1 hour' as interval) c from v);
--> a: string | b: string | c: string | d: string | e: timestamp | f: timestamp_ntz
--> "2 months 2 days 2 hours" | "-1 months -1 days -1 hours" | "1 months 1 days 13 hours 30 minutes" | "12 hours 30 minutes" | 2020-03-01T13:00:00.500000Z | 2020-02-28T00:00:00
--> "2 months 2 days 2 hours" | "-1 months -1 days -1 hours" | "1 months 1 days 13 hours 30 minutes" | "12 hours 30 minutes" | NULL | NULL
select d + cast('1 month 1 day' as interval) a from v;
--> a: date
--> 2020-03-01
--> NULL
select d + cast('1 hour' as interval) a from v;
--> error: INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION
--> with ANSI off:
--> a: date
--> 2020-01-31
--> NULL
-- ansi: on
set spark.sql.session.timeZone=America/New_York;
--> key: string | value: string
--> "spark.sql.session.timeZone" | "America/New_York"
select string(t) s, bigint(t + interval 1 day) a, bigint(t + interval 23 hours) b, bigint(t - interval 1 day) c, bigint(t + interval 1 month) d, t - timestamp'2021-01-01 00:00:00' e, date(t) f from values (timestamp'2021-03-13 02:30:00'), (timestamp'2021-11-06 01:30:00'), (timestamp'2021-11-08 01:30:00'), (timestamp'2021-11-07 01:30:00-05:00'), (timestamp'2021-10-07 23:30:00') t(t);
--> s: string | a: bigint | b: bigint | c: bigint | d: bigint | e: interval day to second | f: date
--> "2021-03-13 02:30:00" | 1615707000 | 1615703400 | 1615534200 | 1618295400 | PT6143400S | 2021-03-13
--> "2021-10-07 23:30:00" | 1633750200 | 1633746600 | 1633577400 | 1636345800 | PT24190200S | 2021-10-07
--> "2021-11-06 01:30:00" | 1636263000 | 1636259400 | 1636090200 | 1638772200 | PT26703000S | 2021-11-06
--> "2021-11-07 01:30:00" | 1636353000 | 1636349400 | 1636176600 | 1638858600 | PT26789400S | 2021-11-07
--> "2021-11-08 01:30:00" | 1636439400 | 1636435800 | 1636266600 | 1638945000 | PT26875800S | 2021-11-08
-- ansi: both
select ts - string(ts) a from v;
--> a: interval day to second
--> NULL
--> P0D
--> with ANSI off:
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select ym = '1-1' a from v;
--> error: DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
select ym div null a, null / 1.5 b from v;
--> a: bigint | b: double
--> NULL | NULL
--> NULL | NULL
select '2020-02-01' - d a from v;
--> a: interval day
--> NULL
--> PT86400S
