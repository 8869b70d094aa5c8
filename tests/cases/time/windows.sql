set time zone 'America/Los_Angeles';
--> key: string | value: string
--> "spark.sql.session.timeZone" | "America/Los_Angeles"
create temp view events as select k, timestamp(s) t, n from values
  ('a', '2021-03-14 01:50:00', 1), ('a', '2021-03-14 03:00:00', 2), ('a', '2021-03-14 03:00:00', 3),
  ('a', '2021-03-14 03:10:01', 4), ('b', '2021-03-14 01:55:00', 5), ('b', '1969-12-31 15:59:59', 6),
  (null, '2021-03-14 01:55:00', 7), ('b', null, 8) v(k, s, n);
select window, sum(n) from events group by window(t, '10 minutes');
--> window: struct<start:timestamp,end:timestamp> | sum(n): bigint
--> (1969-12-31T23:50:00Z, 1970-01-01T00:00:00Z) | 6
--> (2021-03-14T09:50:00Z, 2021-03-14T10:00:00Z) | 13
--> (2021-03-14T10:00:00Z, 2021-03-14T10:10:00Z) | 5
--> (2021-03-14T10:10:00Z, 2021-03-14T10:20:00Z) | 4
select k, window.start, window.end, count(*) from events
group by k, window(t, '12 minutes', '5 minutes', '-2 minutes') order by k, window.start;
--> k: string | start: timestamp | end: timestamp | count(1): bigint
--> NULL | 2021-03-14T09:48:00Z | 2021-03-14T10:00:00Z | 1
--> NULL | 2021-03-14T09:53:00Z | 2021-03-14T10:05:00Z | 1
--> "a" | 2021-03-14T09:43:00Z | 2021-03-14T09:55:00Z | 1
--> "a" | 2021-03-14T09:48:00Z | 2021-03-14T10:00:00Z | 1
--> "a" | 2021-03-14T09:53:00Z | 2021-03-14T10:05:00Z | 2
--> "a" | 2021-03-14T09:58:00Z | 2021-03-14T10:10:00Z | 2
--> "a" | 2021-03-14T10:03:00Z | 2021-03-14T10:15:00Z | 1
--> "a" | 2021-03-14T10:08:00Z | 2021-03-14T10:20:00Z | 1
--> "b" | 1969-12-31T23:48:00Z | 1970-01-01T00:00:00Z | 1
--> "b" | 1969-12-31T23:53:00Z | 1970-01-01T00:05:00Z | 1
--> "b" | 1969-12-31T23:58:00Z | 1970-01-01T00:10:00Z | 1
--> "b" | 2021-03-14T09:48:00Z | 2021-03-14T10:00:00Z | 1
--> "b" | 2021-03-14T09:53:00Z | 2021-03-14T10:05:00Z | 1
select window(t, '1 day', '1 day', '8 hours') w, count(*) from events group by w;
--> w: struct<start:timestamp,end:timestamp> | count(1): bigint
--> (1969-12-31T08:00:00Z, 1970-01-01T08:00:00Z) | 1
--> (2021-03-14T08:00:00Z, 2021-03-15T08:00:00Z) | 6
select window_time(w), window_time(w) x from (select window(t, '1 hour') w from events);
--> window_time(w): timestamp | x: timestamp
--> 1969-12-31T23:59:59.999999Z | 1969-12-31T23:59:59.999999Z
--> 2021-03-14T09:59:59.999999Z | 2021-03-14T09:59:59.999999Z
--> 2021-03-14T09:59:59.999999Z | 2021-03-14T09:59:59.999999Z
--> 2021-03-14T09:59:59.999999Z | 2021-03-14T09:59:59.999999Z
--> 2021-03-14T10:59:59.999999Z | 2021-03-14T10:59:59.999999Z
--> 2021-03-14T10:59:59.999999Z | 2021-03-14T10:59:59.999999Z
--> 2021-03-14T10:59:59.999999Z | 2021-03-14T10:59:59.999999Z
select window(t, '1 week'), count(*) from events group by 1;
--> window: struct<start:timestamp,end:timestamp> | count(1): bigint
--> (1969-12-25T00:00:00Z, 1970-01-01T00:00:00Z) | 1
--> (2021-03-11T00:00:00Z, 2021-03-18T00:00:00Z) | 6
select sum(n) from events group by window(t, '1 hour') order by window.end;
--> sum(n): bigint
--> 6
--> 13
--> 9
select *, window(t, '2 hours', '1 hour'), window(t, '2 hours', '1 hour').start from events where n > 5;
--> k: string | t: timestamp | n: int | window: struct<start:timestamp,end:timestamp> | window.start: timestamp
--> "b" | 1969-12-31T23:59:59Z | 6 | (1969-12-31T22:00:00Z, 1970-01-01T00:00:00Z) | 1969-12-31T22:00:00Z
--> "b" | 1969-12-31T23:59:59Z | 6 | (1969-12-31T23:00:00Z, 1970-01-01T01:00:00Z) | 1969-12-31T23:00:00Z
--> NULL | 2021-03-14T09:55:00Z | 7 | (2021-03-14T08:00:00Z, 2021-03-14T10:00:00Z) | 2021-03-14T08:00:00Z
--> NULL | 2021-03-14T09:55:00Z | 7 | (2021-03-14T09:00:00Z, 2021-03-14T11:00:00Z) | 2021-03-14T09:00:00Z
select window(cast(t as timestamp_ntz), '1 day') from events;
--> window: struct<start:timestamp_ntz,end:timestamp_ntz>
--> (1969-12-31T00:00:00, 1970-01-01T00:00:00)
--> (2021-03-14T00:00:00, 2021-03-15T00:00:00)
--> (2021-03-14T00:00:00, 2021-03-15T00:00:00)
--> (2021-03-14T00:00:00, 2021-03-15T00:00:00)
--> (2021-03-14T00:00:00, 2021-03-15T00:00:00)
--> (2021-03-14T00:00:00, 2021-03-15T00:00:00)
--> (2021-03-14T00:00:00, 2021-03-15T00:00:00)
select window(window, '1 hour') w, sum(n) from (select window, sum(n) n from events group by window(t, '5 minutes')) group by 1;
--> w: struct<start:timestamp,end:timestamp> | sum(n): bigint
--> (1969-12-31T23:00:00Z, 1970-01-01T00:00:00Z) | 6
--> (2021-03-14T09:00:00Z, 2021-03-14T10:00:00Z) | 13
--> (2021-03-14T10:00:00Z, 2021-03-14T11:00:00Z) | 9
select k, session_window, sum(n) from events group by k, session_window(t, '10 minutes');
--> k: string | session_window: struct<start:timestamp,end:timestamp> | sum(n): bigint
--> "a" | (2021-03-14T09:50:00Z, 2021-03-14T10:10:00Z) | 6
--> "a" | (2021-03-14T10:10:01Z, 2021-03-14T10:20:01Z) | 4
--> "b" | (1969-12-31T23:59:59Z, 1970-01-01T00:09:59Z) | 6
--> "b" | (2021-03-14T09:55:00Z, 2021-03-14T10:05:00Z) | 5
--> NULL | (2021-03-14T09:55:00Z, 2021-03-14T10:05:00Z) | 7
select session_window.start, session_window.end, count(*) from events
group by session_window(t, case when n = 1 then '1 hour' when n = 7 then '-1 second' else '1 second' end) having session_window.start > '2000';
--> start: timestamp | end: timestamp | count(1): bigint
--> 2021-03-14T09:50:00Z | 2021-03-14T10:50:00Z | 5
select n, session_window(t, '1 day') from events;
--> n: int | session_window: struct<start:timestamp,end:timestamp>
--> 1 | (2021-03-14T09:50:00Z, 2021-03-15T08:50:00Z)
--> 2 | (2021-03-14T10:00:00Z, 2021-03-15T10:00:00Z)
--> 3 | (2021-03-14T10:00:00Z, 2021-03-15T10:00:00Z)
--> 4 | (2021-03-14T10:10:01Z, 2021-03-15T10:10:01Z)
--> 5 | (2021-03-14T09:55:00Z, 2021-03-15T08:55:00Z)
--> 6 | (1969-12-31T23:59:59Z, 1970-01-01T23:59:59Z)
--> 7 | (2021-03-14T09:55:00Z, 2021-03-15T08:55:00Z)
select s, count(*) from (select session_window(t, '10 minutes') s from events) group by s;
--> s: struct<start:timestamp,end:timestamp> | count(1): bigint
--> (1969-12-31T23:59:59Z, 1970-01-01T00:09:59Z) | 1
--> (2021-03-14T09:50:00Z, 2021-03-14T10:10:00Z) | 5
--> (2021-03-14T10:10:01Z, 2021-03-14T10:20:01Z) | 1
select window(t, '1 month') from events;
--> error: _LEGACY_ERROR_TEMP_3231
select window(t, 'soon') from events;
--> error: CANNOT_PARSE_INTERVAL
select window(t, '1 hour', '2 hours') from events;
--> error: DATATYPE_MISMATCH.PARAMETER_CONSTRAINT_VIOLATION
select window(t, '0 hours') from events;
--> error: DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
select window(t, '1 hour'), window(t, '2 hours') from events;
--> error: _LEGACY_ERROR_TEMP_1039
select window_time(named_struct('start', t, 'end', t)) from events;
--> error: _LEGACY_ERROR_TEMP_3101
