set time zone 'America/Los_Angeles';
--> key: string | value: string
--> "spark.sql.session.timeZone" | "America/Los_Angeles"
select s, try_to_timestamp(s, "yyyy-MM-dd") t from values ('2020-02-29'), ('2021-02-29'), ('2020-1-02'), ('0000-01-01'), ('0001-01-01'), ('9999-12-31'), ('+10000-01-01'), ('10000-01-01'), ('+2020-01-01'), ('-0001-01-01'), ('-0000-01-01'), ('2020-01-01 '), (' 2020-01-01'), ('2020-13-01'), ('2020-01-01x'), (''), ('1582-10-10') v(s);
--> s: string | t: timestamp
--> " 2020-01-01" | NULL
--> "" | NULL
--> "+10000-01-01" | 10000-01-01T08:00:00Z
--> "+2020-01-01" | NULL
--> "-0000-01-01" | NULL
--> "-0001-01-01" | -001-01-01T07:52:58Z
--> "0000-01-01" | 0000-01-01T07:52:58Z
--> "0001-01-01" | 0001-01-01T07:52:58Z
--> "10000-01-01" | NULL
--> "1582-10-10" | 1582-10-10T07:52:58Z
--> "2020-01-01 " | NULL
--> "2020-01-01x" | NULL
--> "2020-02-29" | 2020-02-29T08:00:00Z
--> "2020-1-02" | NULL
--> "2020-13-01" | NULL
--> "2021-02-29" | NULL
--> "9999-12-31" | 9999-12-31T08:00:00Z
select s, try_to_timestamp(s, "y-M-d H:m:s") t from values ('2020-1-2 3:4:5'), ('20-001-0002 03:04:005'), ('-5-1-1 0:0:0'), ('+5-1-1 0:0:0'), ('2020-1-1 24:0:0'), ('2020-1-1 1:1:60'), ('2020-1-99999999999 1:1:1') v(s);
--> s: string | t: timestamp
--> "+5-1-1 0:0:0" | NULL
--> "-5-1-1 0:0:0" | -005-01-01T07:52:58Z
--> "20-001-0002 03:04:005" | 0020-01-02T10:57:03Z
--> "2020-1-1 1:1:60" | NULL
--> "2020-1-1 24:0:0" | NULL
--> "2020-1-2 3:4:5" | 2020-01-02T11:04:05Z
--> "2020-1-99999999999 1:1:1" | NULL
select s, try_to_timestamp(s, "yyyyMMddHHmmss") t from values ('20210314023000'), ('20211107013000'), ('2021110701300'), ('202111070130001'), ('+120211107013000') v(s);
--> s: string | t: timestamp
--> "+120211107013000" | 12021-11-07T08:30:00Z
--> "20210314023000" | 2021-03-14T10:30:00Z
--> "2021110701300" | NULL
--> "20211107013000" | 2021-11-07T08:30:00Z
--> "202111070130001" | NULL
select s, try_to_timestamp(s, "yyyyMMddHHmmssSSS") t from values ('20210314023000123') v(s);
--> s: string | t: timestamp
--> "20210314023000123" | NULL
select s, try_to_timestamp(s, "yyyyMd") t from values ('202011'), ('20201111') v(s);
--> s: string | t: timestamp
--> "202011" | NULL
--> "20201111" | NULL
select s, try_to_timestamp(s, "yyMMdd Hmm") t from values ('690101 930'), ('990101 1230'), ('000101 30') v(s);
--> s: string | t: timestamp
--> "000101 30" | NULL
--> "690101 930" | 2069-01-01T17:30:00Z
--> "990101 1230" | 2099-01-01T20:30:00Z
select s, try_to_timestamp(s, "dd/MMM/yy hh:mm a") t from values ('01/jan/20 12:00 am'), ('01/JAN/20 12:00 PM'), ('01/January/20 01:00 PM'), ('01/Jan/20 00:00 AM'), ('01/Jan/20 13:00 PM') v(s);
--> s: string | t: timestamp
--> "01/JAN/20 12:00 PM" | 2020-01-01T20:00:00Z
--> "01/Jan/20 00:00 AM" | NULL
--> "01/Jan/20 13:00 PM" | NULL
--> "01/January/20 01:00 PM" | NULL
--> "01/jan/20 12:00 am" | 2020-01-01T08:00:00Z
select s, try_to_timestamp(s, "MMMM d, yyyy h:mm a") t from values ('May 1, 2020 1:05 pm'), ('june 31, 2020 1:05 pm'), ('Jun 1, 2020 1:05 pm'), ('March 1, 2020 12:05 AM') v(s);
--> s: string | t: timestamp
--> "Jun 1, 2020 1:05 pm" | NULL
--> "March 1, 2020 12:05 AM" | 2020-03-01T08:05:00Z
--> "May 1, 2020 1:05 pm" | 2020-05-01T20:05:00Z
--> "june 31, 2020 1:05 pm" | NULL
select s, try_to_timestamp(s, "yyyy-MM-dd HH:mm:ss.SSS") t from values ('2020-01-01 01:02:03.1'), ('2020-01-01 01:02:03.123'), ('2020-01-01 01:02:03.1234'), ('2020-01-01 01:02:03.'), ('2020-01-01 01:02:03') v(s);
--> s: string | t: timestamp
--> "2020-01-01 01:02:03" | NULL
--> "2020-01-01 01:02:03." | NULL
--> "2020-01-01 01:02:03.1" | 2020-01-01T09:02:03.100000Z
--> "2020-01-01 01:02:03.123" | 2020-01-01T09:02:03.123000Z
--> "2020-01-01 01:02:03.1234" | NULL
select s, try_to_timestamp(s, "yyyy ss.SSSSSSSSS") t from values ('1960 01.123456789'), ('2020 01.5') v(s);
--> s: string | t: timestamp
--> "1960 01.123456789" | 1960-01-01T08:00:01.123456Z
--> "2020 01.5" | 2020-01-01T08:00:01.500000Z
select s, try_to_timestamp(s, "yyyy-MM-dd'T'HH:mm:ss[.SSS][XXX]") t from values ('2020-01-01T01:02:03'), ('2020-01-01t01:02:03z'), ('2020-01-01T01:02:03.5+05:30'), ('2020-01-01T01:02:03-18:01'), ('2020-01-01T01:02:03+0530'), ('2020-01-01T01:02:03.Z') v(s);
--> s: string | t: timestamp
--> "2020-01-01T01:02:03" | 2020-01-01T09:02:03Z
--> "2020-01-01T01:02:03+0530" | NULL
--> "2020-01-01T01:02:03-18:01" | NULL
--> "2020-01-01T01:02:03.5+05:30" | 2019-12-31T19:32:03.500000Z
--> "2020-01-01T01:02:03.Z" | NULL
--> "2020-01-01t01:02:03z" | 2020-01-01T01:02:03Z
select s, try_to_timestamp(s, "yyyy[-MM[-dd]]") t from values ('2020'), ('2020-02'), ('2020-02-03'), ('2020-') v(s);
--> s: string | t: timestamp
--> "2020" | 2020-01-01T08:00:00Z
--> "2020-" | NULL
--> "2020-02" | 2020-02-01T08:00:00Z
--> "2020-02-03" | 2020-02-03T08:00:00Z
select s, try_to_timestamp(s, "yyyy-DDD") t from values ('2020-366'), ('2021-366'), ('2021-000') v(s);
--> s: string | t: timestamp
--> "2020-366" | 2020-12-31T08:00:00Z
--> "2021-000" | NULL
--> "2021-366" | NULL
select s, try_to_timestamp(s, "D M") t from values ('32 2'), ('32 1') v(s);
--> s: string | t: timestamp
--> "32 1" | NULL
--> "32 2" | 1970-02-01T08:00:00Z
select s, try_to_timestamp(s, "MM-dd") t from values ('02-28'), ('02-29') v(s);
--> s: string | t: timestamp
--> "02-28" | 1970-02-28T08:00:00Z
--> "02-29" | NULL
select s, try_to_timestamp(s, "hh") t from values ('12'), ('01') v(s);
--> s: string | t: timestamp
--> "01" | 1970-01-01T09:00:00Z
--> "12" | 1970-01-01T08:00:00Z
select s, try_to_timestamp(s, "a") t from values ('PM') v(s);
--> s: string | t: timestamp
--> "PM" | 1970-01-01T20:00:00Z
select s, try_to_timestamp(s, "kk K") t from values ('24 0'), ('13 1'), ('13 2') v(s);
--> s: string | t: timestamp
--> "13 1" | 1970-01-01T21:00:00Z
--> "13 2" | NULL
--> "24 0" | 1970-01-01T08:00:00Z
select s, try_to_timestamp(s, "HH a") t from values ('13 PM'), ('13 AM') v(s);
--> s: string | t: timestamp
--> "13 AM" | NULL
--> "13 PM" | 1970-01-01T21:00:00Z
select s, try_to_timestamp(s, "yyyy yyyy") t from values ('2020 2020'), ('2020 2021') v(s);
--> s: string | t: timestamp
--> "2020 2020" | 2020-01-01T08:00:00Z
--> "2020 2021" | NULL
select s, try_to_timestamp(s, "yyyy G") t from values ('0044 BC'), ('2020 ad'), ('0000 AD') v(s);
--> s: string | t: timestamp
--> "0000 AD" | NULL
--> "0044 BC" | -043-01-01T07:52:58Z
--> "2020 ad" | 2020-01-01T08:00:00Z
select s, try_to_timestamp(s, "yyyy X") t from values ('2020 +01'), ('2020 -0130'), ('2020 Z'), ('2020 +01:30') v(s);
--> s: string | t: timestamp
--> "2020 +01" | 2019-12-31T23:00:00Z
--> "2020 +01:30" | NULL
--> "2020 -0130" | 2020-01-01T01:30:00Z
--> "2020 Z" | 2020-01-01T00:00:00Z
select s, try_to_timestamp(s, "yyyy x") t from values ('2020 +00'), ('2020 +0030'), ('2020 Z') v(s);
--> s: string | t: timestamp
--> "2020 +00" | 2020-01-01T00:00:00Z
--> "2020 +0030" | NULL
--> "2020 Z" | NULL
select s, try_to_timestamp(s, "yyyy Z") t from values ('2020 +0000'), ('2020 -0800'), ('2020 Z') v(s);
--> s: string | t: timestamp
--> "2020 +0000" | 2020-01-01T00:00:00Z
--> "2020 -0800" | 2020-01-01T08:00:00Z
--> "2020 Z" | NULL
select s, try_to_timestamp(s, "yyyy XXXXX") t from values ('2020 +01:02:03'), ('2020 +01:02') v(s);
--> s: string | t: timestamp
--> "2020 +01:02" | 2019-12-31T22:58:00Z
--> "2020 +01:02:03" | 2019-12-31T22:57:57Z
select s, try_to_timestamp(s, "yyyy O") t from values ('2020 GMT'), ('2020 GMT+8'), ('2020 GMT-8:30'), ('2020 UTC') v(s);
--> s: string | t: timestamp
--> "2020 GMT" | 2020-01-01T00:00:00Z
--> "2020 GMT+8" | 2019-12-31T16:00:00Z
--> "2020 GMT-8:30" | 2020-01-01T08:30:00Z
--> "2020 UTC" | NULL
select s, try_to_timestamp(s, "yyyy ZZZZ") t from values ('2020 GMT+08:00'), ('2020 GMT+8') v(s);
--> s: string | t: timestamp
--> "2020 GMT+08:00" | 2019-12-31T16:00:00Z
--> "2020 GMT+8" | NULL
select s, try_to_timestamp(s, "yyyy-MM VV") t from values ('2020-07 Europe/Paris'), ('2020-07 europe/paris'), ('2020-07 +01:00'), ('2020-07 UTC+01:00'), ('2020-07 Z'), ('2020-07 No/Where'), ('2020-07 PST'), ('2020-07 Etc/GMT+5') v(s);
--> s: string | t: timestamp
--> "2020-07 +01:00" | 2020-06-30T23:00:00Z
--> "2020-07 Etc/GMT+5" | 2020-07-01T05:00:00Z
--> "2020-07 Europe/Paris" | 2020-06-30T22:00:00Z
--> "2020-07 No/Where" | NULL
--> "2020-07 PST" | NULL
--> "2020-07 UTC+01:00" | 2020-06-30T23:00:00Z
--> "2020-07 Z" | 2020-07-01T00:00:00Z
--> "2020-07 europe/paris" | 2020-06-30T22:00:00Z
select s, try_to_timestamp(s, "yyyy-MM z") t from values ('2020-07 PST'), ('2020-01 EDT'), ('2020-07 UTC'), ('2020-07 CET'), ('2020-07 GMT+02:00'), ('2020-07 Asia/Tokyo'), ('2020-07 JST'), ('2020-07 mdt') v(s);
--> s: string | t: timestamp
--> "2020-01 EDT" | 2020-01-01T05:00:00Z
--> "2020-07 Asia/Tokyo" | 2020-06-30T15:00:00Z
--> "2020-07 CET" | 2020-06-30T22:00:00Z
--> "2020-07 GMT+02:00" | 2020-06-30T22:00:00Z
--> "2020-07 JST" | 2020-06-30T15:00:00Z
--> "2020-07 PST" | 2020-07-01T07:00:00Z
--> "2020-07 UTC" | 2020-07-01T00:00:00Z
--> "2020-07 mdt" | 2020-07-01T06:00:00Z
-- ansi: both
select to_date(s, 'yyyy-MM-dd HH X'),
  try_to_date(s, 'yyyy-MM-dd HH X'),
  to_timestamp(s, 'yyyy-MM-dd HH X'),
  to_timestamp_ltz(s, 'yyyy-MM-dd HH X'),
  to_timestamp_ntz(s, 'yyyy-MM-dd HH X'),
  unix_timestamp(s, 'yyyy-MM-dd HH X'),
  to_unix_timestamp(s, 'yyyy-MM-dd HH X'),
  to_date(s, null)
from values ('2020-01-01 01 +05'), (null) v(s);
--> to_date(s, yyyy-MM-dd HH X): date | try_to_date(s, yyyy-MM-dd HH X): date | to_timestamp(s, yyyy-MM-dd HH X): timestamp | to_timestamp_ltz(s, yyyy-MM-dd HH X): timestamp | to_timestamp_ntz(s, yyyy-MM-dd HH X): timestamp_ntz | unix_timestamp(s, yyyy-MM-dd HH X): bigint | to_unix_timestamp(s, yyyy-MM-dd HH X): bigint | to_date(s, NULL): date
--> 2019-12-31 | 2019-12-31 | 2019-12-31T20:00:00Z | 2019-12-31T20:00:00Z | 2020-01-01T01:00:00 | 1577822400 | 1577822400 | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select to_date(d, 'yyyy'),
  to_date(t, 'yyyy'),
  to_date(n, 'yyyy'),
  to_timestamp(d, 'yyyy'),
  to_timestamp(t, 'yyyy'),
  to_timestamp(n, 'yyyy'),
  to_timestamp_ntz(d, 'yyyy'),
  to_timestamp_ntz(t, 'yyyy'),
  to_timestamp_ntz(n, 'yyyy'),
  unix_timestamp(d, 'yyyy'),
  unix_timestamp(t, 'yyyy'),
  unix_timestamp(n, 'yyyy'),
  unix_timestamp(t),
  to_date(i, 'yyyyMMdd')
from values (date'2020-01-02', timestamp'1969-01-01 01:00:00.5', timestamp_ntz'2020-01-01 01:00:00', 20200102) v(d, t, n, i);
--> to_date(d, yyyy): date | to_date(t, yyyy): date | to_date(n, yyyy): date | to_timestamp(d, yyyy): timestamp | to_timestamp(t, yyyy): timestamp | to_timestamp(n, yyyy): timestamp | to_timestamp_ntz(d, yyyy): timestamp_ntz | to_timestamp_ntz(t, yyyy): timestamp_ntz | to_timestamp_ntz(n, yyyy): timestamp_ntz | unix_timestamp(d, yyyy): bigint | unix_timestamp(t, yyyy): bigint | unix_timestamp(n, yyyy): bigint | unix_timestamp(t, yyyy-MM-dd HH:mm:ss): bigint | to_date(i, yyyyMMdd): date
--> 2020-01-02 | 1969-01-01 | 2019-12-31 | 2020-01-02T08:00:00Z | 1969-01-01T09:00:00.500000Z | 2020-01-01T01:00:00Z | 2020-01-02T08:00:00 | 1969-01-01T09:00:00.500000 | 2020-01-01T01:00:00 | 1577952000 | -31503599 | 1577840400 | -31503599 | 2020-01-02
select to_date(s, 'yyyy') from values ('x') v(s);
--> error: CANNOT_PARSE_TIMESTAMP
--> with ANSI off:
--> to_date(s, yyyy): date
--> NULL
select unix_timestamp(s) from values ('2020-01-01'), ('2020-01-01 00:00:00') v(s);
--> error: CANNOT_PARSE_TIMESTAMP
--> with ANSI off:
--> unix_timestamp(s, yyyy-MM-dd HH:mm:ss): bigint
--> 1577865600
--> NULL
select try_to_timestamp(s, 'EEE') from values ('Mon') v(s);
--> error: INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION
