create temp view v as select * from values ('2024-02-29', 'yyyy-MM-dd'), ('03/04/2021 05:06', 'dd/MM/yyyy HH:mm'), ('03/04/2021 05:06', 'MM/dd/yyyy HH:mm'), ('2024-02-29', 'yyyy-MM-dd'), (null, 'yyyy'), ('2020', null) t(s, p);
set spark.sql.session.timeZone = Asia/Kolkata;
--> key: string | value: string
--> "spark.sql.session.timeZone" | "Asia/Kolkata"
select to_timestamp(s, p), to_timestamp_ntz(s, p), to_date(s, p), unix_timestamp(s, p), date_format(timestamp'2001-02-03 04:05:06', p) as f, from_unixtime(length(s), p) as u from v;
--> to_timestamp(s, p): timestamp | to_timestamp_ntz(s, p): timestamp_ntz | to_date(s, p): date | unix_timestamp(s, p): bigint | f: string | u: string
--> 2021-03-03T23:36:00Z | 2021-03-04T05:06:00 | 2021-03-04 | 1614814560 | "02/03/2001 04:05" | "01/01/1970 05:30"
--> 2021-04-02T23:36:00Z | 2021-04-03T05:06:00 | 2021-04-03 | 1617406560 | "03/02/2001 04:05" | "01/01/1970 05:30"
--> 2024-02-28T18:30:00Z | 2024-02-29T00:00:00 | 2024-02-29 | 1709145000 | "2001-02-03" | "1970-01-01"
--> 2024-02-28T18:30:00Z | 2024-02-29T00:00:00 | 2024-02-29 | 1709145000 | "2001-02-03" | "1970-01-01"
--> NULL | NULL | NULL | NULL | "2001" | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL
set spark.sql.session.timeZone = UTC;
--> key: string | value: string
--> "spark.sql.session.timeZone" | "UTC"
select to_timestamp(s, p), from_unixtime(length(s), p) as u from v;
--> to_timestamp(s, p): timestamp | u: string
--> 2021-03-04T05:06:00Z | "01/01/1970 00:00"
--> 2021-04-03T05:06:00Z | "01/01/1970 00:00"
--> 2024-02-29T00:00:00Z | "1970-01-01"
--> 2024-02-29T00:00:00Z | "1970-01-01"
--> NULL | NULL
--> NULL | NULL
select try_to_timestamp(concat(s, 'x'), p) as v from v;
--> v: timestamp
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
-- ansi: both
select to_date(concat('x', s), p) as v from v;
--> error: CANNOT_PARSE_TIMESTAMP
--> with ANSI off:
--> v: date
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
