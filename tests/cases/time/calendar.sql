create temp view moments as select id, timestamp(s) t from values
  (1, '2021-03-14 09:59:59.999999Z'), (2, '2021-03-14 10:00:00Z'), (3, '2021-11-07 08:30:00.12Z'),
  (4, '2021-11-07 09:30:00Z'), (5, '0001-01-01 00:00:00Z'), (6, '9999-12-31 23:59:59.000001Z'),
  (7, '1582-10-10 12:00:00Z'), (8, '1969-12-31 23:59:59.5Z'), (9, '2020-02-29 00:07:08Z'), (10, null) v(id, s);
set time zone 'UTC';
--> key: string | value: string
--> "spark.sql.session.timeZone" | "UTC"
select id,
  dayname(t),
  monthname(t),
  unix_seconds(t),
  unix_millis(t),
  unix_date(date(t)),
  string(date_from_unix_date(id)),
  current_timezone(),
  months_between(t, '2021-01-31 12:00:00'),
  months_between('2021-03-07', t, false),
  string(next_day(t, 'su'))
from moments;
--> id: int | dayname(t): string | monthname(t): string | unix_seconds(t): bigint | unix_millis(t): bigint | unix_date(t): int | date_from_unix_date(id): string | current_timezone(): string | months_between(t, 2021-01-31 12:00:00, true): double | months_between(2021-03-07, t, false): double | next_day(t, su): string
--> 1 | "Sun" | "Mar" | 1615715999 | 1615715999999 | 18700 | "1970-01-02" | "UTC" | 1.44892436D | -0.23924693847072878D | "2021-03-21"
--> 10 | NULL | NULL | NULL | NULL | NULL | "1970-01-11" | "UTC" | NULL | NULL | NULL
--> 2 | "Sun" | "Mar" | 1615716000 | 1615716000000 | 18700 | "1970-01-03" | "UTC" | 1.44892473D | -0.239247311827957D | "2021-03-21"
--> 3 | "Sun" | "Nov" | 1636273800 | 1636273800120 | 18938 | "1970-01-04" | "UTC" | 9.22110215D | -8.0D | "2021-11-14"
--> 4 | "Sun" | "Nov" | 1636277400 | 1636277400000 | 18938 | "1970-01-05" | "UTC" | 9.22244624D | -8.0D | "2021-11-14"
--> 5 | "Mon" | "Jan" | -62135596800 | -62135596800000 | -719162 | "1970-01-06" | "UTC" | -24240.98387097D | 24242.1935483871D | "0001-01-07"
--> 6 | "Fri" | "Dec" | 253402300799 | 253402300799000 | 2932896 | "1970-01-07" | "UTC" | 95747.0D | -95745.80645123955D | "+10000-01-02"
--> 7 | "Sun" | "Oct" | -12219681600 | -12219681600000 | -141432 | "1970-01-08" | "UTC" | -5259.67741935D | 5260.887096774193D | "1582-10-17"
--> 8 | "Wed" | "Dec" | -1 | -500 | -1 | "1970-01-09" | "UTC" | -613.0D | 614.193548760454D | "1970-01-04"
--> 9 | "Sat" | "Feb" | 1582934828 | 1582934828000 | 18321 | "1970-01-10" | "UTC" | -11.0D | 12.290162783751493D | "2020-03-01"
select id,
  unix_micros(timestampadd(year, 1, t)) c0,
  unix_micros(timestampadd(quarter, -1, t)) c1,
  unix_micros(timestampadd(month, id, t)) c2,
  unix_micros(timestampadd(week, 1, t)) c3,
  unix_micros(timestampadd(day, -1, t)) c4,
  unix_micros(timestampadd(hour, -25, t)) c5,
  unix_micros(timestampadd(minute, 60, t)) c6,
  unix_micros(timestampadd(second, 86400, t)) c7,
  unix_micros(timestampadd(millisecond, 1, t)) c8,
  unix_micros(timestampadd(microsecond, -1, t)) c9,
  timestampdiff(year, t, timestamp'2021-04-14 02:30:00') years,
  timestampdiff(quarter, t, timestamp'2021-04-14 02:30:00') quarters,
  timestampdiff(month, t, timestamp'2021-04-14 02:30:00') months,
  timestampdiff(week, t, timestamp'2021-04-14 02:30:00') weeks,
  timestampdiff(day, t, timestamp'2021-04-14 02:30:00') days,
  timestampdiff(hour, t, timestamp'2021-04-14 02:30:00') hours,
  timestampdiff(second, t, timestamp'2021-04-14 02:30:00') seconds,
  timestampdiff(microsecond, t, timestamp'2021-04-14 02:30:00') microseconds
from moments;
--> id: int | c0: bigint | c1: bigint | c2: bigint | c3: bigint | c4: bigint | c5: bigint | c6: bigint | c7: bigint | c8: bigint | c9: bigint | years: bigint | quarters: bigint | months: bigint | weeks: bigint | days: bigint | hours: bigint | seconds: bigint | microseconds: bigint
--> 1 | 1647251999999999 | 1607939999999999 | 1618394399999999 | 1616320799999999 | 1615629599999999 | 1615625999999999 | 1615719599999999 | 1615802399999999 | 1615716000000999 | 1615715999999998 | 0 | 0 | 0 | 4 | 30 | 736 | 2651400 | 2651400000001
--> 10 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 2 | 1647252000000000 | 1607940000000000 | 1620986400000000 | 1616320800000000 | 1615629600000000 | 1615626000000000 | 1615719600000000 | 1615802400000000 | 1615716000001000 | 1615715999999999 | 0 | 0 | 0 | 4 | 30 | 736 | 2651400 | 2651400000000
--> 3 | 1667809800120000 | 1628325000120000 | 1644222600120000 | 1636878600120000 | 1636187400120000 | 1636183800120000 | 1636277400120000 | 1636360200120000 | 1636273800121000 | 1636273800119999 | 0 | -2 | -6 | -29 | -207 | -4974 | -17906400 | -17906400120000
--> 4 | 1667813400000000 | 1628328600000000 | 1646645400000000 | 1636882200000000 | 1636191000000000 | 1636187400000000 | 1636281000000000 | 1636363800000000 | 1636277400001000 | 1636277399999999 | 0 | -2 | -6 | -29 | -207 | -4975 | -17910000 | -17910000000000
--> 5 | -62104060800000000 | -62143545600000000 | -62122550400000000 | -62134992000000000 | -62135683200000000 | -62135686800000000 | -62135593200000000 | -62135510400000000 | -62135596799999000 | -62135596800000001 | 2020 | 8081 | 24243 | 105413 | 737893 | 17709434 | 63753964200 | 63753964200000000
--> 6 | 253433923199000001 | 253394351999000001 | 253418025599000001 | 253402905599000001 | 253402214399000001 | 253402210799000001 | 253402304399000001 | 253402387199000001 | 253402300799001001 | 253402300799000000 | -7978 | -31914 | -95744 | -416309 | -2914165 | -69939981 | -251783933399 | -251783933399000001
--> 7 | -12188145600000000 | -12227630400000000 | -12201364800000000 | -12219076800000000 | -12219768000000000 | -12219771600000000 | -12219678000000000 | -12219595200000000 | -12219681599999000 | -12219681600000001 | 438 | 1754 | 5262 | 22880 | 160162 | 3843902 | 13838049000 | 13838049000000000
--> 8 | 31535999500000 | -7948800500000 | 20995199500000 | 604799500000 | -86400500000 | -90000500000 | 3599500000 | 86399500000 | -499000 | -500001 | 51 | 205 | 615 | 2675 | 18731 | 449546 | 1618367400 | 1618367400500000
--> 9 | 1614470828000000 | 1574986028000000 | 1606608428000000 | 1583539628000000 | 1582848428000000 | 1582844828000000 | 1582938428000000 | 1583021228000000 | 1582934828001000 | 1582934827999999 | 1 | 4 | 13 | 58 | 410 | 9842 | 35432572 | 35432572000000
set time zone 'America/Los_Angeles';
--> key: string | value: string
--> "spark.sql.session.timeZone" | "America/Los_Angeles"
select id,
  dayname(t),
  monthname(t),
  unix_seconds(t),
  unix_millis(t),
  unix_date(date(t)),
  string(date_from_unix_date(id)),
  current_timezone(),
  months_between(t, '2021-01-31 12:00:00'),
  months_between('2021-03-07', t, false),
  string(next_day(t, 'su'))
from moments;
--> id: int | dayname(t): string | monthname(t): string | unix_seconds(t): bigint | unix_millis(t): bigint | unix_date(t): int | date_from_unix_date(id): string | current_timezone(): string | months_between(t, 2021-01-31 12:00:00, true): double | months_between(2021-03-07, t, false): double | next_day(t, su): string
--> 1 | "Sun" | "Mar" | 1615715999 | 1615715999999 | 18700 | "1970-01-02" | "America/Los_Angeles" | 1.43817167D | -0.22849425029868578D | "2021-03-21"
--> 10 | NULL | NULL | NULL | NULL | NULL | "1970-01-11" | "America/Los_Angeles" | NULL | NULL | NULL
--> 2 | "Sun" | "Mar" | 1615716000 | 1615716000000 | 18700 | "1970-01-03" | "America/Los_Angeles" | 1.43817204D | -0.22849462365591397D | "2021-03-21"
--> 3 | "Sun" | "Nov" | 1636273800 | 1636273800120 | 18938 | "1970-01-04" | "America/Los_Angeles" | 9.21169355D | -8.0D | "2021-11-14"
--> 4 | "Sun" | "Nov" | 1636277400 | 1636277400000 | 18938 | "1970-01-05" | "America/Los_Angeles" | 9.21303763D | -8.0D | "2021-11-14"
--> 5 | "Sun" | "Dec" | -62135596800 | -62135596800000 | -719163 | "1970-01-06" | "America/Los_Angeles" | -24241.0D | 24242.20414351852D | "0001-01-07"
--> 6 | "Fri" | "Dec" | 253402300799 | 253402300799000 | 2932896 | "1970-01-07" | "America/Los_Angeles" | 95747.0D | -95745.79569855137D | "+10000-01-02"
--> 7 | "Sun" | "Oct" | -12219681600 | -12219681600000 | -141432 | "1970-01-08" | "America/Los_Angeles" | -5259.68801449D | 5260.897691905615D | "1582-10-17"
--> 8 | "Wed" | "Dec" | -1 | -500 | -1 | "1970-01-09" | "America/Los_Angeles" | -613.0D | 614.2043014486261D | "1970-01-04"
--> 9 | "Fri" | "Feb" | 1582934828 | 1582934828000 | 18320 | "1970-01-10" | "America/Los_Angeles" | -11.09123805D | 12.300915471923537D | "2020-03-01"
select id,
  unix_micros(timestampadd(year, 1, t)) c0,
  unix_micros(timestampadd(quarter, -1, t)) c1,
  unix_micros(timestampadd(month, id, t)) c2,
  unix_micros(timestampadd(week, 1, t)) c3,
  unix_micros(timestampadd(day, -1, t)) c4,
  unix_micros(timestampadd(hour, -25, t)) c5,
  unix_micros(timestampadd(minute, 60, t)) c6,
  unix_micros(timestampadd(second, 86400, t)) c7,
  unix_micros(timestampadd(millisecond, 1, t)) c8,
  unix_micros(timestampadd(microsecond, -1, t)) c9,
  timestampdiff(year, t, timestamp'2021-04-14 02:30:00') years,
  timestampdiff(quarter, t, timestamp'2021-04-14 02:30:00') quarters,
  timestampdiff(month, t, timestamp'2021-04-14 02:30:00') months,
  timestampdiff(week, t, timestamp'2021-04-14 02:30:00') weeks,
  timestampdiff(day, t, timestamp'2021-04-14 02:30:00') days,
  timestampdiff(hour, t, timestamp'2021-04-14 02:30:00') hours,
  timestampdiff(second, t, timestamp'2021-04-14 02:30:00') seconds,
  timestampdiff(microsecond, t, timestamp'2021-04-14 02:30:00') microseconds
from moments;
--> id: int | c0: bigint | c1: bigint | c2: bigint | c3: bigint | c4: bigint | c5: bigint | c6: bigint | c7: bigint | c8: bigint | c9: bigint | years: bigint | quarters: bigint | months: bigint | weeks: bigint | days: bigint | hours: bigint | seconds: bigint | microseconds: bigint
--> 1 | 1647248399999999 | 1607939999999999 | 1618390799999999 | 1616317199999999 | 1615629599999999 | 1615625999999999 | 1615719599999999 | 1615802399999999 | 1615716000000999 | 1615715999999998 | 0 | 0 | 1 | 4 | 31 | 744 | 2680200 | 2680200000001
--> 10 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 2 | 1647252000000000 | 1607943600000000 | 1620986400000000 | 1616320800000000 | 1615633200000000 | 1615626000000000 | 1615719600000000 | 1615802400000000 | 1615716000001000 | 1615715999999999 | 0 | 0 | 0 | 4 | 30 | 743 | 2676600 | 2676600000000
--> 3 | 1667813400120000 | 1628325000120000 | 1644226200120000 | 1636882200120000 | 1636187400120000 | 1636183800120000 | 1636277400120000 | 1636360200120000 | 1636273800121000 | 1636273800119999 | 0 | -2 | -6 | -29 | -206 | -4967 | -17881200 | -17881200120000
--> 4 | 1667813400000000 | 1628325000000000 | 1646645400000000 | 1636882200000000 | 1636187400000000 | 1636187400000000 | 1636281000000000 | 1636363800000000 | 1636277400001000 | 1636277399999999 | 0 | -2 | -6 | -29 | -206 | -4967 | -17881200 | -17881200000000
--> 5 | -62104060800000000 | -62143545600000000 | -62122550400000000 | -62134992000000000 | -62135683200000000 | -62135686800000000 | -62135593200000000 | -62135510400000000 | -62135596799999000 | -62135596800000001 | 2020 | 8081 | 24243 | 105413 | 737893 | 17709442 | 63753992578 | 63753992578000000
--> 6 | 253433923199000001 | 253394348399000001 | 253418021999000001 | 253402905599000001 | 253402214399000001 | 253402210799000001 | 253402304399000001 | 253402387199000001 | 253402300799001001 | 253402300799000000 | -7978 | -31914 | -95744 | -416309 | -2914165 | -69939973 | -251783904599 | -251783904599000001
--> 7 | -12188145600000000 | -12227630400000000 | -12201364800000000 | -12219076800000000 | -12219768000000000 | -12219771600000000 | -12219678000000000 | -12219595200000000 | -12219681599999000 | -12219681600000001 | 438 | 1754 | 5262 | 22880 | 160162 | 3843910 | 13838077378 | 13838077378000000
--> 8 | 31535999500000 | -7952400500000 | 20991599500000 | 604799500000 | -86400500000 | -90000500000 | 3599500000 | 86399500000 | -499000 | -500001 | 51 | 205 | 615 | 2675 | 18731 | 449554 | 1618396200 | 1618396200500000
--> 9 | 1614557228000000 | 1574986028000000 | 1606608428000000 | 1583539628000000 | 1582848428000000 | 1582844828000000 | 1582938428000000 | 1583021228000000 | 1582934828001000 | 1582934827999999 | 1 | 4 | 13 | 58 | 410 | 9850 | 35461372 | 35461372000000
select timestampadd(DAY, 1, n), dateadd(MONTH, 1, d), datediff(DAY, d, n), timediff(HOUR, d, '2020-02-01')
from values (timestamp_ntz'2021-03-13 02:30:00', date'2020-01-31') v(n, d);
--> timestampadd(DAY, 1, n): timestamp_ntz | timestampadd(MONTH, 1, d): timestamp | timestampdiff(DAY, d, n): bigint | timestampdiff(HOUR, d, 2020-02-01): bigint
--> 2021-03-14T02:30:00 | 2020-02-29T08:00:00Z | 407 | 24
select timestampadd(day, 1, d), timestampdiff(Month, d, d) from values (date'2020-01-31') v(d);
--> timestampadd(day, 1, d): timestamp | timestampdiff(Month, d, d): bigint
--> 2020-02-01T08:00:00Z | 0
select timestampadd(YEAR, 1000000000, t) from moments;
--> error: DATETIME_OVERFLOW
create temp view places as select * from values ('Europe/London'), ('+05:30'), ('PST'), ('GMT-3'), (null) v(z);
select id,
  z,
  string(from_utc_timestamp(t, z)) c0,
  string(to_utc_timestamp(t, z)) c1,
  string(convert_timezone(z, 'Asia/Tokyo', t)) c2,
  string(convert_timezone(z, t)) c3
from moments, places where id in (1, 3, 5, 6, 10);
--> id: int | z: string | c0: string | c1: string | c2: string | c3: string
--> 1 | "+05:30" | "2021-03-14 08:29:59.999999" | "2021-03-13 20:29:59.999999" | "2021-03-14 05:29:59.999999" | "2021-03-14 15:29:59.999999"
--> 1 | "Europe/London" | "2021-03-14 01:59:59.999999" | "2021-03-14 01:59:59.999999" | "2021-03-14 10:59:59.999999" | "2021-03-14 09:59:59.999999"
--> 1 | "GMT-3" | "2021-03-13 22:59:59.999999" | "2021-03-14 05:59:59.999999" | "2021-03-14 13:59:59.999999" | "2021-03-14 06:59:59.999999"
--> 1 | "PST" | "2021-03-13 17:59:59.999999" | "2021-03-14 09:59:59.999999" | "2021-03-14 18:59:59.999999" | "2021-03-14 01:59:59.999999"
--> 1 | NULL | NULL | NULL | NULL | NULL
--> 10 | "+05:30" | NULL | NULL | NULL | NULL
--> 10 | "Europe/London" | NULL | NULL | NULL | NULL
--> 10 | "GMT-3" | NULL | NULL | NULL | NULL
--> 10 | "PST" | NULL | NULL | NULL | NULL
--> 10 | NULL | NULL | NULL | NULL | NULL
--> 3 | "+05:30" | "2021-11-07 06:00:00.12" | "2021-11-06 20:00:00.12" | "2021-11-07 05:00:00.12" | "2021-11-07 14:00:00.12"
--> 3 | "Europe/London" | "2021-11-07 01:30:00.12" | "2021-11-07 01:30:00.12" | "2021-11-07 10:30:00.12" | "2021-11-07 08:30:00.12"
--> 3 | "GMT-3" | "2021-11-06 22:30:00.12" | "2021-11-07 03:30:00.12" | "2021-11-07 13:30:00.12" | "2021-11-07 05:30:00.12"
--> 3 | "PST" | "2021-11-06 18:30:00.12" | "2021-11-07 08:30:00.12" | "2021-11-07 17:30:00.12" | "2021-11-07 01:30:00.12"
--> 3 | NULL | NULL | NULL | NULL | NULL
--> 5 | "+05:30" | "0000-12-31 21:37:02" | "0000-12-31 10:37:02" | "0000-12-31 19:56:01" | "0001-01-01 05:30:00"
--> 5 | "Europe/London" | "0000-12-31 16:05:47" | "0000-12-31 16:08:17" | "0001-01-01 01:27:16" | "0000-12-31 23:58:45"
--> 5 | "GMT-3" | "0000-12-31 13:07:02" | "0000-12-31 19:07:02" | "0001-01-01 04:26:01" | "0000-12-31 21:00:00"
--> 5 | "PST" | "0000-12-31 08:14:04" | "0001-01-01 00:00:00" | "0001-01-01 09:18:59" | "0000-12-31 16:07:02"
--> 5 | NULL | NULL | NULL | NULL | NULL
--> 6 | "+05:30" | "9999-12-31 21:29:59.000001" | "9999-12-31 10:29:59.000001" | "9999-12-31 19:29:59.000001" | "+10000-01-01 05:29:59.000001"
--> 6 | "Europe/London" | "9999-12-31 15:59:59.000001" | "9999-12-31 15:59:59.000001" | "+10000-01-01 00:59:59.000001" | "9999-12-31 23:59:59.000001"
--> 6 | "GMT-3" | "9999-12-31 12:59:59.000001" | "9999-12-31 18:59:59.000001" | "+10000-01-01 03:59:59.000001" | "9999-12-31 20:59:59.000001"
--> 6 | "PST" | "9999-12-31 07:59:59.000001" | "9999-12-31 23:59:59.000001" | "+10000-01-01 08:59:59.000001" | "9999-12-31 15:59:59.000001"
--> 6 | NULL | NULL | NULL | NULL | NULL
select to_utc_timestamp(s, 'Europe/Paris'),
  from_utc_timestamp(s, '-01:00'),
  convert_timezone('Europe/Paris', 'UTC', s),
  convert_timezone('UTC', s),
  from_utc_timestamp(s, null)
from values ('2021-03-28 02:30:00'), ('2021-10-31 02:30:00') v(s);
--> to_utc_timestamp(s, Europe/Paris): timestamp | from_utc_timestamp(s, -01:00): timestamp | convert_timezone(Europe/Paris, UTC, s): timestamp_ntz | convert_timezone(current_timezone(), UTC, s): timestamp_ntz | from_utc_timestamp(s, NULL): timestamp
--> 2021-03-28T07:30:00Z | 2021-03-28T08:30:00Z | 2021-03-28T01:30:00 | 2021-03-28T09:30:00 | NULL
--> 2021-10-31T08:30:00Z | 2021-10-31T08:30:00Z | 2021-10-31T00:30:00 | 2021-10-31T09:30:00 | NULL
select from_utc_timestamp(t, 'Nowhere') from moments;
--> error: INVALID_TIMEZONE
select unix_date(t) from moments;
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select make_ym_interval(i), make_ym_interval(i, -1), make_dt_interval(), make_dt_interval(i, 1, 2, 3.000004), string(try_make_interval(i, 2, 3))
from values (1), (-100), (null) v(i);
--> make_ym_interval(i, 0): interval year to month | make_ym_interval(i, -1): interval year to month | make_dt_interval(0, 0, 0, 0.000000): interval day to second | make_dt_interval(i, 1, 2, 3.000004): interval day to second | try_make_interval(i, 2, 3, 0, 0, 0, 0.000000): string
--> -1200 | -1201 | P0D | PT-8636276.999996S | "-99 years -10 months 21 days"
--> 12 | 11 | P0D | PT90123.000004S | "1 years 2 months 21 days"
--> NULL | NULL | P0D | NULL | NULL
select make_ym_interval(i) from values (2000000000) v(i);
--> error: INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION
select make_dt_interval(i) from values (2000000000) v(i);
--> error: INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION
create temp view fields as select * from values (2021, 3, 14, 2, 30, 1.5), (2021, 11, 7, 1, 59, 60), (1, 1, 1, 0, 0, 0),
  (9999, 12, 30, 23, 59, 59.999999), (null, 13, 1, 1, 1, 1) v(y, mo, d, h, mi, s);
-- ansi: both
select make_date(y, mo, d), make_timestamp(y, mo, d, h, mi, s), make_timestamp_ntz(y, mo, d, h, mi, s),
  make_timestamp_ltz(y, mo, d, h, mi, s, '-01:00'), try_make_timestamp(y, mo, d, h + 22, mi, s),
  try_make_timestamp_ntz(y, mo, d, h, mi, -s), make_timestamp(make_date(y, mo, d)) from fields;
--> make_date(y, mo, d): date | make_timestamp(y, mo, d, h, mi, s): timestamp | make_timestamp_ntz(y, mo, d, h, mi, s): timestamp_ntz | make_timestamp_ltz(y, mo, d, h, mi, s, -01:00): timestamp | try_make_timestamp(y, mo, d, (h + 22), mi, s): timestamp | try_make_timestamp_ntz(y, mo, d, h, mi, (- s)): timestamp_ntz | make_timestamp(make_date(y, mo, d)): timestamp
--> 0001-01-01 | 0001-01-01T07:52:58Z | 0001-01-01T00:00:00 | 0001-01-01T01:00:00Z | 0001-01-02T05:52:58Z | 0001-01-01T00:00:00 | 0001-01-01T07:52:58Z
--> 2021-03-14 | 2021-03-14T10:30:01.500000Z | 2021-03-14T02:30:01.500000 | 2021-03-14T03:30:01.500000Z | NULL | NULL | 2021-03-14T08:00:00Z
--> 2021-11-07 | 2021-11-07T10:00:00Z | 2021-11-07T02:00:00 | 2021-11-07T03:00:00Z | 2021-11-08T08:00:00Z | NULL | 2021-11-07T07:00:00Z
--> 9999-12-30 | 9999-12-31T07:59:59.999999Z | 9999-12-30T23:59:59.999999 | 9999-12-31T00:59:59.999999Z | NULL | NULL | 9999-12-30T08:00:00Z
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
select make_date(y, 2, 30) from fields;
--> error: DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION
--> with ANSI off:
--> make_date(y, 2, 30): date
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
select make_timestamp(y, mo, d, h, mi, 60.5) from fields;
--> error: INVALID_FRACTION_OF_SECOND
--> with ANSI off:
--> make_timestamp(y, mo, d, h, mi, 60.5): timestamp
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
select make_timestamp(y, mo, d, 24, mi, s) from fields;
--> error: DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION
--> with ANSI off:
--> make_timestamp(y, mo, d, 24, mi, s): timestamp
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
select string(make_interval(i)), string(try_make_interval(i)) from values (2000000000) v(i);
--> error: ARITHMETIC_OVERFLOW
--> with ANSI off:
--> make_interval(i, 0, 0, 0, 0, 0, 0.000000): string | try_make_interval(i, 0, 0, 0, 0, 0, 0.000000): string
--> NULL | NULL
select next_day(date'2020-01-01', s) from values ('Wed'), ('THURSDAY'), ('x'), (null) v(s);
--> error: ILLEGAL_DAY_OF_WEEK
--> with ANSI off:
--> next_day(DATE '2020-01-01', s): date
--> 2020-01-02
--> 2020-01-08
--> NULL
--> NULL
