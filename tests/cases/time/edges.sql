set time zone 'EST';
--> key: string | value: string
--> "spark.sql.session.timeZone" | "EST"
select current_timezone(), date_format(t, 'yyyy-MM-dd HH:mm:ss VV z'), string(from_utc_timestamp(t, 'HST')), string(to_utc_timestamp(t, 'MST'))
from values (timestamp'1880-01-01 00:00:00Z') v(t);
--> current_timezone(): string | date_format(t, yyyy-MM-dd HH:mm:ss VV z): string | from_utc_timestamp(t, HST): string | to_utc_timestamp(t, MST): string
--> "EST" | "1879-12-31 19:00:00 -05:00 -05:00" | "1879-12-31 09:00:00" | "1880-01-01 02:00:00"
set time zone 'UTC';
--> key: string | value: string
--> "spark.sql.session.timeZone" | "UTC"
select s, try_to_timestamp(s, 'hh HH[ mm][.ss][ a]') t
from values ('01 02'), ('01 13'), ('01 02.03'), ('01 02 03.04'), ('01 02.03 AM'), ('01 13.03 PM') v(s);
--> s: string | t: timestamp
--> "01 02 03.04" | NULL
--> "01 02" | NULL
--> "01 02.03 AM" | NULL
--> "01 02.03" | 1970-01-01T02:00:03Z
--> "01 13" | 1970-01-01T13:00:00Z
--> "01 13.03 PM" | 1970-01-01T13:00:03Z
select try_make_timestamp(y, 1, 1, 1, 1, 1, z), make_timestamp(y, 1, 1, 1, 1, 1, z) from values (2020, 'CET'), (null, 'x') v(y, z);
--> try_make_timestamp(y, 1, 1, 1, 1, 1): timestamp | make_timestamp(y, 1, 1, 1, 1, 1, z): timestamp
--> 2020-01-01T00:01:01Z | 2020-01-01T00:01:01Z
--> NULL | NULL
select date_format((select max(t) from values (timestamp'2020-01-01') v(t)), 'yyyy') a,
  to_date((select max(s) from values ('2020') v(s)), 'yyyy') b, make_date((select 2020), 1, 1) c,
  transform(array('2020-01', 'x'), s -> date_format(try_to_date(s, 'yyyy-MM'), 'MMM')) d,
  to_utc_timestamp((select timestamp'2020-01-01'), (select 'CET')) e;
--> a: string | b: date | c: date | d: array<string> | e: timestamp
--> "2020" | 2020-01-01 | 2020-01-01 | ["Jan", NULL] | 2019-12-31T23:00:00Z
select try_make_timestamp(cast(s as int), 1, 1, 1, 1, 1) from values ('x') v(s);
--> error: CAST_INVALID_INPUT
select try_to_date(string(1 / n), 'yyyy') from values (0) v(n);
--> error: DIVIDE_BY_ZERO
select try_to_date(s, 'yyyy-MM-dd') d from values ('2020-01-01\u0000'), ('2020-01-01\n'), ('２０２０-01-01') v(s);
--> d: date
--> NULL
--> NULL
--> NULL
