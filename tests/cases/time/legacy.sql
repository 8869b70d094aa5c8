set spark.sql.legacy.timeParserPolicy = LEGACY;
--> key: string | value: string
--> "spark.sql.legacy.timeParserPolicy" | "LEGACY"
set time zone 'America/Los_Angeles';
--> key: string | value: string
--> "spark.sql.session.timeZone" | "America/Los_Angeles"
select s, try_to_timestamp(s, "yyyy-MM-dd") t from values ('2020-02-29'), ('2021-02-29'), ('2020-1-2'), ('2020-01-02 10:00:00'), ('2020-01-023'), (' 2020- 01-02'), ('2020-01'), ('x'), (''), ('0000-01-01'), ('2020--1-02'), ('2020-01-02T'), ('2020/01/02'), ('+2020-01-01') v(s);
--> s: string | t: timestamp
--> " 2020- 01-02" | 2020-01-02T08:00:00Z
--> "" | NULL
--> "+2020-01-01" | NULL
--> "0000-01-01" | NULL
--> "2020--1-02" | NULL
--> "2020-01" | NULL
--> "2020-01-02 10:00:00" | 2020-01-02T08:00:00Z
--> "2020-01-023" | 2020-01-23T08:00:00Z
--> "2020-01-02T" | 2020-01-02T08:00:00Z
--> "2020-02-29" | 2020-02-29T08:00:00Z
--> "2020-1-2" | 2020-01-02T08:00:00Z
--> "2020/01/02" | NULL
--> "2021-02-29" | NULL
--> "x" | NULL
select s, try_to_timestamp(s, "yyyy-MM-dd HH:mm:ss") t from values ('2021-03-14 02:30:00'), ('2021-11-07 01:30:00'), ('2020-01-01 24:00:00'), ('2020-01-01 1:2:3.456'), ('2020-01-01  01:02:03'), ('2020-01-01'), ('2020-01-01 00:00:00'), ('2100-07-01 00:00:00') v(s);
--> s: string | t: timestamp
--> "2020-01-01  01:02:03" | 2020-01-01T09:02:03Z
--> "2020-01-01 00:00:00" | 2020-01-01T08:00:00Z
--> "2020-01-01 1:2:3.456" | 2020-01-01T09:02:03Z
--> "2020-01-01 24:00:00" | NULL
--> "2020-01-01" | NULL
--> "2021-03-14 02:30:00" | NULL
--> "2021-11-07 01:30:00" | 2021-11-07T09:30:00Z
--> "2100-07-01 00:00:00" | 2100-07-01T07:00:00Z
select s, try_to_timestamp(s, "yyyyMMdd") t from values ('20200102'), ('2020012'), ('202001023'), ('20200102 x'), ('202001'), ('2020-01-02') v(s);
--> s: string | t: timestamp
--> "2020-01-02" | NULL
--> "202001" | NULL
--> "20200102 x" | 2020-01-02T08:00:00Z
--> "20200102" | 2020-01-02T08:00:00Z
--> "202001023" | 2020-01-23T08:00:00Z
--> "2020012" | 2020-01-02T08:00:00Z
select s, try_to_timestamp(s, "M/d/yyyy") t from values ('1/2/2020'), ('13/2/2020') v(s);
--> s: string | t: timestamp
--> "1/2/2020" | 2020-01-02T08:00:00Z
--> "13/2/2020" | NULL
select s, try_to_timestamp(s, "yyyy-MM-dd'T'HH:mm:ss.SSS") t from values ('2020-01-01T01:02:03.5'), ('2020-01-01T01:02:03.123Z'), ('2020-01-01T01:02:03.1234'), ('2020-01-01t01:02:03.1') v(s);
--> s: string | t: timestamp
--> "2020-01-01T01:02:03.1234" | NULL
--> "2020-01-01T01:02:03.123Z" | 2020-01-01T09:02:03.123000Z
--> "2020-01-01T01:02:03.5" | 2020-01-01T09:02:03.005000Z
--> "2020-01-01t01:02:03.1" | NULL
select s, try_to_timestamp(s, "HH:mm") t from values ('01:02') v(s);
--> s: string | t: timestamp
--> "01:02" | 1970-01-01T09:02:00Z
select s, try_to_timestamp(s, "yyyyMMddHHmmssSSS") t from values ('20200102030405678') v(s);
--> s: string | t: timestamp
--> "20200102030405678" | 2020-01-02T11:04:05.678000Z
select date_format(t, 'yyyy-MM-dd HH:mm:ss.SSS [yy] MMM MMMM E EEEE h a #'), from_unixtime(unix_seconds(t))
from values (timestamp'2021-11-07 09:30:00.123456Z'), (timestamp'1901-01-01 12:00:00'), (timestamp'2100-07-01'), (null) v(t);
--> date_format(t, yyyy-MM-dd HH:mm:ss.SSS [yy] MMM MMMM E EEEE h a #): string | from_unixtime(unix_seconds(t), yyyy-MM-dd HH:mm:ss): string
--> "1901-01-01 12:00:00.000 [01] Jan January Tue Tuesday 12 PM #" | "1901-01-01 12:00:00"
--> "2021-11-07 01:30:00.123 [21] Nov November Sun Sunday 1 AM #" | "2021-11-07 01:30:00"
--> "2100-07-01 00:00:00.000 [00] Jul July Thu Thursday 12 AM #" | "2100-07-01 00:00:00"
--> NULL | NULL
select to_timestamp_ntz(s, 'yyyy-MM-dd') from values ('2020-1-2') v(s);
--> error: CANNOT_PARSE_TIMESTAMP
-- ansi: both
select to_date(s, 'yyyy-MM-dd'), unix_timestamp(s) from values ('2020-1-2 3:4:5'), ('x') v(s);
--> error: CANNOT_PARSE_TIMESTAMP
--> with ANSI off:
--> to_date(s, yyyy-MM-dd): date | unix_timestamp(s, yyyy-MM-dd HH:mm:ss): bigint
--> 2020-01-02 | 1577963045
--> NULL | NULL
