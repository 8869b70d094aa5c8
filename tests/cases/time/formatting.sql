create temp view moments as select id, timestamp(s) t from values
  (1, '2021-03-14 09:59:59.999999Z'), (2, '2021-03-14 10:00:00Z'), (3, '2021-11-07 08:30:00.12Z'),
  (4, '2021-11-07 09:30:00Z'), (5, '0001-01-01 00:00:00Z'), (6, '9999-12-31 23:59:59.000001Z'),
  (7, '1582-10-10 12:00:00Z'), (8, '1969-12-31 23:59:59.5Z'), (9, '2020-02-29 00:07:08Z'), (10, null) v(id, s);
set time zone 'UTC';
--> key: string | value: string
--> "spark.sql.session.timeZone" | "UTC"
select id,
  date_format(t, "yyyy-MM-dd HH:mm:ss.SSS") c0,
  date_format(t, "y yy yyy yyyyy yyyyyy G GGGG") c1,
  date_format(t, "y yy yyy yyyyy") c2,
  date_format(t, "M MM MMM MMMM L LL LLL LLLL d D DD DDD F") c3,
  date_format(t, "E EEEE Q QQ QQQ QQQQ q qq qqq qqqq") c4,
  date_format(t, "a h hh K KK k kk H m s") c5,
  date_format(t, "S SS SSSS SSSSSS SSSSSSSSS") c6,
  date_format(t, "X XX XXX XXXX XXXXX x xx xxx xxxx xxxxx") c7,
  date_format(t, "Z ZZZZ ZZZZZ O OOOO VV") c8,
  date_format(t, "'T''o' '' 100% $0 é[ HH[:mm]]") c9,
  date_format(t, "") c10,
  date_format(t, "z zzzz") c11
from moments;
--> id: int | c0: string | c1: string | c2: string | c3: string | c4: string | c5: string | c6: string | c7: string | c8: string | c9: string | c10: string | c11: string
--> 1 | "2021-03-14 09:59:59.999" | "2021 21 2021 02021 002021 AD Anno Domini" | "2021 21 2021 02021" | "3 03 Mar March 3 03 Mar March 14 73 73 073 7" | "Sun Sunday 1 01 Q1 1st quarter 1 01 Q1 1st quarter" | "AM 9 09 9 09 9 09 9 59 59" | "9 99 9999 999999 999999000" | "Z Z Z Z Z +00 +0000 +00:00 +0000 +00:00" | "+0000 GMT Z GMT GMT UTC" | "T'o ' 100% $0 é 09:59" | "" | "UTC Coordinated Universal Time"
--> 10 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 2 | "2021-03-14 10:00:00.000" | "2021 21 2021 02021 002021 AD Anno Domini" | "2021 21 2021 02021" | "3 03 Mar March 3 03 Mar March 14 73 73 073 7" | "Sun Sunday 1 01 Q1 1st quarter 1 01 Q1 1st quarter" | "AM 10 10 10 10 10 10 10 0 0" | "0 00 0000 000000 000000000" | "Z Z Z Z Z +00 +0000 +00:00 +0000 +00:00" | "+0000 GMT Z GMT GMT UTC" | "T'o ' 100% $0 é 10:00" | "" | "UTC Coordinated Universal Time"
--> 3 | "2021-11-07 08:30:00.120" | "2021 21 2021 02021 002021 AD Anno Domini" | "2021 21 2021 02021" | "11 11 Nov November 11 11 Nov November 7 311 311 311 7" | "Sun Sunday 4 04 Q4 4th quarter 4 04 Q4 4th quarter" | "AM 8 08 8 08 8 08 8 30 0" | "1 12 1200 120000 120000000" | "Z Z Z Z Z +00 +0000 +00:00 +0000 +00:00" | "+0000 GMT Z GMT GMT UTC" | "T'o ' 100% $0 é 08:30" | "" | "UTC Coordinated Universal Time"
--> 4 | "2021-11-07 09:30:00.000" | "2021 21 2021 02021 002021 AD Anno Domini" | "2021 21 2021 02021" | "11 11 Nov November 11 11 Nov November 7 311 311 311 7" | "Sun Sunday 4 04 Q4 4th quarter 4 04 Q4 4th quarter" | "AM 9 09 9 09 9 09 9 30 0" | "0 00 0000 000000 000000000" | "Z Z Z Z Z +00 +0000 +00:00 +0000 +00:00" | "+0000 GMT Z GMT GMT UTC" | "T'o ' 100% $0 é 09:30" | "" | "UTC Coordinated Universal Time"
--> 5 | "0001-01-01 00:00:00.000" | "1 01 001 00001 000001 AD Anno Domini" | "1 01 001 00001" | "1 01 Jan January 1 01 Jan January 1 1 01 001 1" | "Mon Monday 1 01 Q1 1st quarter 1 01 Q1 1st quarter" | "AM 12 12 0 00 24 24 0 0 0" | "0 00 0000 000000 000000000" | "Z Z Z Z Z +00 +0000 +00:00 +0000 +00:00" | "+0000 GMT Z GMT GMT UTC" | "T'o ' 100% $0 é 00:00" | "" | "UTC Coordinated Universal Time"
--> 6 | "9999-12-31 23:59:59.000" | "9999 99 9999 09999 009999 AD Anno Domini" | "9999 99 9999 09999" | "12 12 Dec December 12 12 Dec December 31 365 365 365 3" | "Fri Friday 4 04 Q4 4th quarter 4 04 Q4 4th quarter" | "PM 11 11 11 11 23 23 23 59 59" | "0 00 0000 000001 000001000" | "Z Z Z Z Z +00 +0000 +00:00 +0000 +00:00" | "+0000 GMT Z GMT GMT UTC" | "T'o ' 100% $0 é 23:59" | "" | "UTC Coordinated Universal Time"
--> 7 | "1582-10-10 12:00:00.000" | "1582 82 1582 01582 001582 AD Anno Domini" | "1582 82 1582 01582" | "10 10 Oct October 10 10 Oct October 10 283 283 283 3" | "Sun Sunday 4 04 Q4 4th quarter 4 04 Q4 4th quarter" | "PM 12 12 0 00 12 12 12 0 0" | "0 00 0000 000000 000000000" | "Z Z Z Z Z +00 +0000 +00:00 +0000 +00:00" | "+0000 GMT Z GMT GMT UTC" | "T'o ' 100% $0 é 12:00" | "" | "UTC Coordinated Universal Time"
--> 8 | "1969-12-31 23:59:59.500" | "1969 69 1969 01969 001969 AD Anno Domini" | "1969 69 1969 01969" | "12 12 Dec December 12 12 Dec December 31 365 365 365 3" | "Wed Wednesday 4 04 Q4 4th quarter 4 04 Q4 4th quarter" | "PM 11 11 11 11 23 23 23 59 59" | "5 50 5000 500000 500000000" | "Z Z Z Z Z +00 +0000 +00:00 +0000 +00:00" | "+0000 GMT Z GMT GMT UTC" | "T'o ' 100% $0 é 23:59" | "" | "UTC Coordinated Universal Time"
--> 9 | "2020-02-29 00:07:08.000" | "2020 20 2020 02020 002020 AD Anno Domini" | "2020 20 2020 02020" | "2 02 Feb February 2 02 Feb February 29 60 60 060 1" | "Sat Saturday 1 01 Q1 1st quarter 1 01 Q1 1st quarter" | "AM 12 12 0 00 24 24 0 7 8" | "0 00 0000 000000 000000000" | "Z Z Z Z Z +00 +0000 +00:00 +0000 +00:00" | "+0000 GMT Z GMT GMT UTC" | "T'o ' 100% $0 é 00:07" | "" | "UTC Coordinated Universal Time"
set time zone 'America/Los_Angeles';
--> key: string | value: string
--> "spark.sql.session.timeZone" | "America/Los_Angeles"
select id,
  date_format(t, "yyyy-MM-dd HH:mm:ss.SSS") c0,
  date_format(t, "y yy yyy yyyyy yyyyyy G GGGG") c1,
  date_format(t, "y yy yyy yyyyy") c2,
  date_format(t, "M MM MMM MMMM L LL LLL LLLL d D DD DDD F") c3,
  date_format(t, "E EEEE Q QQ QQQ QQQQ q qq qqq qqqq") c4,
  date_format(t, "a h hh K KK k kk H m s") c5,
  date_format(t, "S SS SSSS SSSSSS SSSSSSSSS") c6,
  date_format(t, "X XX XXX XXXX XXXXX x xx xxx xxxx xxxxx") c7,
  date_format(t, "Z ZZZZ ZZZZZ O OOOO VV") c8,
  date_format(t, "'T''o' '' 100% $0 é[ HH[:mm]]") c9,
  date_format(t, "") c10,
  date_format(t, "z zzzz") c11
from moments;
--> id: int | c0: string | c1: string | c2: string | c3: string | c4: string | c5: string | c6: string | c7: string | c8: string | c9: string | c10: string | c11: string
--> 1 | "2021-03-14 01:59:59.999" | "2021 21 2021 02021 002021 AD Anno Domini" | "2021 21 2021 02021" | "3 03 Mar March 3 03 Mar March 14 73 73 073 7" | "Sun Sunday 1 01 Q1 1st quarter 1 01 Q1 1st quarter" | "AM 1 01 1 01 1 01 1 59 59" | "9 99 9999 999999 999999000" | "-08 -0800 -08:00 -0800 -08:00 -08 -0800 -08:00 -0800 -08:00" | "-0800 GMT-08:00 -08:00 GMT-8 GMT-08:00 America/Los_Angeles" | "T'o ' 100% $0 é 01:59" | "" | "PST Pacific Standard Time"
--> 10 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 2 | "2021-03-14 03:00:00.000" | "2021 21 2021 02021 002021 AD Anno Domini" | "2021 21 2021 02021" | "3 03 Mar March 3 03 Mar March 14 73 73 073 7" | "Sun Sunday 1 01 Q1 1st quarter 1 01 Q1 1st quarter" | "AM 3 03 3 03 3 03 3 0 0" | "0 00 0000 000000 000000000" | "-07 -0700 -07:00 -0700 -07:00 -07 -0700 -07:00 -0700 -07:00" | "-0700 GMT-07:00 -07:00 GMT-7 GMT-07:00 America/Los_Angeles" | "T'o ' 100% $0 é 03:00" | "" | "PDT Pacific Daylight Time"
--> 3 | "2021-11-07 01:30:00.120" | "2021 21 2021 02021 002021 AD Anno Domini" | "2021 21 2021 02021" | "11 11 Nov November 11 11 Nov November 7 311 311 311 7" | "Sun Sunday 4 04 Q4 4th quarter 4 04 Q4 4th quarter" | "AM 1 01 1 01 1 01 1 30 0" | "1 12 1200 120000 120000000" | "-07 -0700 -07:00 -0700 -07:00 -07 -0700 -07:00 -0700 -07:00" | "-0700 GMT-07:00 -07:00 GMT-7 GMT-07:00 America/Los_Angeles" | "T'o ' 100% $0 é 01:30" | "" | "PDT Pacific Daylight Time"
--> 4 | "2021-11-07 01:30:00.000" | "2021 21 2021 02021 002021 AD Anno Domini" | "2021 21 2021 02021" | "11 11 Nov November 11 11 Nov November 7 311 311 311 7" | "Sun Sunday 4 04 Q4 4th quarter 4 04 Q4 4th quarter" | "AM 1 01 1 01 1 01 1 30 0" | "0 00 0000 000000 000000000" | "-08 -0800 -08:00 -0800 -08:00 -08 -0800 -08:00 -0800 -08:00" | "-0800 GMT-08:00 -08:00 GMT-8 GMT-08:00 America/Los_Angeles" | "T'o ' 100% $0 é 01:30" | "" | "PST Pacific Standard Time"
--> 5 | "0000-12-31 16:07:02.000" | "1 01 001 00001 000001 BC Before Christ" | "0 00 000 00000" | "12 12 Dec December 12 12 Dec December 31 366 366 366 3" | "Sun Sunday 4 04 Q4 4th quarter 4 04 Q4 4th quarter" | "PM 4 04 4 04 16 16 16 7 2" | "0 00 0000 000000 000000000" | "-0752 -0752 -07:52 -075258 -07:52:58 -0752 -0752 -07:52 -075258 -07:52:58" | "-0752 GMT-07:52:58 -07:52:58 GMT-7:52:58 GMT-07:52:58 America/Los_Angeles" | "T'o ' 100% $0 é 16:07" | "" | "PST Pacific Standard Time"
--> 6 | "9999-12-31 15:59:59.000" | "9999 99 9999 09999 009999 AD Anno Domini" | "9999 99 9999 09999" | "12 12 Dec December 12 12 Dec December 31 365 365 365 3" | "Fri Friday 4 04 Q4 4th quarter 4 04 Q4 4th quarter" | "PM 3 03 3 03 15 15 15 59 59" | "0 00 0000 000001 000001000" | "-08 -0800 -08:00 -0800 -08:00 -08 -0800 -08:00 -0800 -08:00" | "-0800 GMT-08:00 -08:00 GMT-8 GMT-08:00 America/Los_Angeles" | "T'o ' 100% $0 é 15:59" | "" | "PST Pacific Standard Time"
--> 7 | "1582-10-10 04:07:02.000" | "1582 82 1582 01582 001582 AD Anno Domini" | "1582 82 1582 01582" | "10 10 Oct October 10 10 Oct October 10 283 283 283 3" | "Sun Sunday 4 04 Q4 4th quarter 4 04 Q4 4th quarter" | "AM 4 04 4 04 4 04 4 7 2" | "0 00 0000 000000 000000000" | "-0752 -0752 -07:52 -075258 -07:52:58 -0752 -0752 -07:52 -075258 -07:52:58" | "-0752 GMT-07:52:58 -07:52:58 GMT-7:52:58 GMT-07:52:58 America/Los_Angeles" | "T'o ' 100% $0 é 04:07" | "" | "PST Pacific Standard Time"
--> 8 | "1969-12-31 15:59:59.500" | "1969 69 1969 01969 001969 AD Anno Domini" | "1969 69 1969 01969" | "12 12 Dec December 12 12 Dec December 31 365 365 365 3" | "Wed Wednesday 4 04 Q4 4th quarter 4 04 Q4 4th quarter" | "PM 3 03 3 03 15 15 15 59 59" | "5 50 5000 500000 500000000" | "-08 -0800 -08:00 -0800 -08:00 -08 -0800 -08:00 -0800 -08:00" | "-0800 GMT-08:00 -08:00 GMT-8 GMT-08:00 America/Los_Angeles" | "T'o ' 100% $0 é 15:59" | "" | "PST Pacific Standard Time"
--> 9 | "2020-02-28 16:07:08.000" | "2020 20 2020 02020 002020 AD Anno Domini" | "2020 20 2020 02020" | "2 02 Feb February 2 02 Feb February 28 59 59 059 7" | "Fri Friday 1 01 Q1 1st quarter 1 01 Q1 1st quarter" | "PM 4 04 4 04 16 16 16 7 8" | "0 00 0000 000000 000000000" | "-08 -0800 -08:00 -0800 -08:00 -08 -0800 -08:00 -0800 -08:00" | "-0800 GMT-08:00 -08:00 GMT-8 GMT-08:00 America/Los_Angeles" | "T'o ' 100% $0 é 16:07" | "" | "PST Pacific Standard Time"
set time zone 'Asia/Kolkata';
--> key: string | value: string
--> "spark.sql.session.timeZone" | "Asia/Kolkata"
select id,
  date_format(t, "yyyy-MM-dd HH:mm:ss.SSS") c0,
  date_format(t, "X XX XXX XXXX XXXXX x xx xxx xxxx xxxxx") c1,
  date_format(t, "Z ZZZZ ZZZZZ O OOOO VV") c2
from moments;
--> id: int | c0: string | c1: string | c2: string
--> 1 | "2021-03-14 15:29:59.999" | "+0530 +0530 +05:30 +0530 +05:30 +0530 +0530 +05:30 +0530 +05:30" | "+0530 GMT+05:30 +05:30 GMT+5:30 GMT+05:30 Asia/Kolkata"
--> 10 | NULL | NULL | NULL
--> 2 | "2021-03-14 15:30:00.000" | "+0530 +0530 +05:30 +0530 +05:30 +0530 +0530 +05:30 +0530 +05:30" | "+0530 GMT+05:30 +05:30 GMT+5:30 GMT+05:30 Asia/Kolkata"
--> 3 | "2021-11-07 14:00:00.120" | "+0530 +0530 +05:30 +0530 +05:30 +0530 +0530 +05:30 +0530 +05:30" | "+0530 GMT+05:30 +05:30 GMT+5:30 GMT+05:30 Asia/Kolkata"
--> 4 | "2021-11-07 15:00:00.000" | "+0530 +0530 +05:30 +0530 +05:30 +0530 +0530 +05:30 +0530 +05:30" | "+0530 GMT+05:30 +05:30 GMT+5:30 GMT+05:30 Asia/Kolkata"
--> 5 | "0001-01-01 05:53:28.000" | "+0553 +0553 +05:53 +055328 +05:53:28 +0553 +0553 +05:53 +055328 +05:53:28" | "+0553 GMT+05:53:28 +05:53:28 GMT+5:53:28 GMT+05:53:28 Asia/Kolkata"
--> 6 | "+10000-01-01 05:29:59.000" | "+0530 +0530 +05:30 +0530 +05:30 +0530 +0530 +05:30 +0530 +05:30" | "+0530 GMT+05:30 +05:30 GMT+5:30 GMT+05:30 Asia/Kolkata"
--> 7 | "1582-10-10 17:53:28.000" | "+0553 +0553 +05:53 +055328 +05:53:28 +0553 +0553 +05:53 +055328 +05:53:28" | "+0553 GMT+05:53:28 +05:53:28 GMT+5:53:28 GMT+05:53:28 Asia/Kolkata"
--> 8 | "1970-01-01 05:29:59.500" | "+0530 +0530 +05:30 +0530 +05:30 +0530 +0530 +05:30 +0530 +05:30" | "+0530 GMT+05:30 +05:30 GMT+5:30 GMT+05:30 Asia/Kolkata"
--> 9 | "2020-02-29 05:37:08.000" | "+0530 +0530 +05:30 +0530 +05:30 +0530 +0530 +05:30 +0530 +05:30" | "+0530 GMT+05:30 +05:30 GMT+5:30 GMT+05:30 Asia/Kolkata"
set time zone '-00:30';
--> key: string | value: string
--> "spark.sql.session.timeZone" | "-00:30"
select id,
  date_format(t, "yyyy-MM-dd HH:mm:ss.SSS") c0,
  date_format(t, "X XX XXX XXXX XXXXX x xx xxx xxxx xxxxx") c1,
  date_format(t, "Z ZZZZ ZZZZZ O OOOO VV") c2,
  date_format(t, "z zzzz") c3
from moments;
--> id: int | c0: string | c1: string | c2: string | c3: string
--> 1 | "2021-03-14 09:29:59.999" | "-0030 -0030 -00:30 -0030 -00:30 -0030 -0030 -00:30 -0030 -00:30" | "-0030 GMT-00:30 -00:30 GMT-0:30 GMT-00:30 -00:30" | "-00:30 -00:30"
--> 10 | NULL | NULL | NULL | NULL
--> 2 | "2021-03-14 09:30:00.000" | "-0030 -0030 -00:30 -0030 -00:30 -0030 -0030 -00:30 -0030 -00:30" | "-0030 GMT-00:30 -00:30 GMT-0:30 GMT-00:30 -00:30" | "-00:30 -00:30"
--> 3 | "2021-11-07 08:00:00.120" | "-0030 -0030 -00:30 -0030 -00:30 -0030 -0030 -00:30 -0030 -00:30" | "-0030 GMT-00:30 -00:30 GMT-0:30 GMT-00:30 -00:30" | "-00:30 -00:30"
--> 4 | "2021-11-07 09:00:00.000" | "-0030 -0030 -00:30 -0030 -00:30 -0030 -0030 -00:30 -0030 -00:30" | "-0030 GMT-00:30 -00:30 GMT-0:30 GMT-00:30 -00:30" | "-00:30 -00:30"
--> 5 | "0000-12-31 23:30:00.000" | "-0030 -0030 -00:30 -0030 -00:30 -0030 -0030 -00:30 -0030 -00:30" | "-0030 GMT-00:30 -00:30 GMT-0:30 GMT-00:30 -00:30" | "-00:30 -00:30"
--> 6 | "9999-12-31 23:29:59.000" | "-0030 -0030 -00:30 -0030 -00:30 -0030 -0030 -00:30 -0030 -00:30" | "-0030 GMT-00:30 -00:30 GMT-0:30 GMT-00:30 -00:30" | "-00:30 -00:30"
--> 7 | "1582-10-10 11:30:00.000" | "-0030 -0030 -00:30 -0030 -00:30 -0030 -0030 -00:30 -0030 -00:30" | "-0030 GMT-00:30 -00:30 GMT-0:30 GMT-00:30 -00:30" | "-00:30 -00:30"
--> 8 | "1969-12-31 23:29:59.500" | "-0030 -0030 -00:30 -0030 -00:30 -0030 -0030 -00:30 -0030 -00:30" | "-0030 GMT-00:30 -00:30 GMT-0:30 GMT-00:30 -00:30" | "-00:30 -00:30"
--> 9 | "2020-02-28 23:37:08.000" | "-0030 -0030 -00:30 -0030 -00:30 -0030 -0030 -00:30 -0030 -00:30" | "-0030 GMT-00:30 -00:30 GMT-0:30 GMT-00:30 -00:30" | "-00:30 -00:30"
set time zone 'UTC';
--> key: string | value: string
--> "spark.sql.session.timeZone" | "UTC"
select date_format(d, 'yyyy/MM'),
  date_format(s, 'yyyyMMdd'),
  date_format(n, 'HH XXX'),
  date_format(d, null),
  from_unixtime(u),
  from_unixtime(u, 'yy')
from values (date'2020-01-02', '2020-1-2 3:04', timestamp_ntz'2020-01-01 05:00:00', 1600000000000), (null, null, null, -1) v(d, s, n, u);
--> date_format(d, yyyy/MM): string | date_format(s, yyyyMMdd): string | date_format(n, HH XXX): string | date_format(d, NULL): string | from_unixtime(u, yyyy-MM-dd HH:mm:ss): string | from_unixtime(u, yy): string
--> "2020/01" | "20200102" | "05 Z" | NULL | "+52671-12-25 12:26:40" | "71"
--> NULL | NULL | NULL | NULL | "1969-12-31 23:59:59" | "69"
select date_format(t, "YYYY") from moments;
--> error: INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION
select date_format(t, "A") from moments;
--> error: INVALID_DATETIME_PATTERN.ILLEGAL_CHARACTER
select date_format(t, "MMMMM") from moments;
--> error: INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION
select date_format(t, "qqqqq") from moments;
--> error: INVALID_DATETIME_PATTERN.LENGTH
select date_format(t, "ddd") from moments;
--> error: INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION
select date_format(t, "T") from moments;
--> error: INVALID_DATETIME_PATTERN.WITH_SUGGESTION
select date_format(t, "yyyy#") from moments;
--> error: INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION
select date_format(t, "e") from moments;
--> error: INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_WEEK_BASED_PATTERN
select date_format(t, "'open") from moments;
--> error: INVALID_DATETIME_PATTERN.WITH_SUGGESTION
select date_format(t, "]") from moments;
--> error: INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION
