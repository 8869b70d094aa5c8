-- Store assignment raises on overflow whether ANSI is on or off.
create table t (i int, d decimal(4,2), s string, v varchar(3), c char(3), n struct<a: tinyint, b: array<varchar(2)>>) using parquet;
insert into t values (1.9, 1.005d, 12, 'ab    ', 'a', named_struct('x', 1L, 'y', array('ab ', null)));
insert into t values (null, null, date'2020-01-02', null, null, null);
insert into t (i) values (3000000000);
--> error: CAST_OVERFLOW_IN_TABLE_INSERT
insert into t (d) values (100);
--> error: CAST_OVERFLOW_IN_TABLE_INSERT
insert into t (i) values ('1');
--> error: INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST
insert into t (i) values (true);
--> error: INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST
insert into t (v) values ('abcd');
--> error: EXCEED_LIMIT_LENGTH
insert into t (c) values (1234);
--> error: EXCEED_LIMIT_LENGTH
insert into t (n) values (named_struct('a', 300, 'b', null));
--> error: CAST_OVERFLOW_IN_TABLE_INSERT
insert into t (n) values (named_struct('a', 1, 'b', array('abc')));
--> error: EXCEED_LIMIT_LENGTH
insert into t values (1, 1, '', '', '', named_struct('a', 1));
--> error: INCOMPATIBLE_DATA_FOR_TABLE.STRUCT_MISSING_FIELDS
insert into t (n) values (named_struct('a', 1, 'b', null, 'c', 1));
--> error: INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_STRUCT_FIELDS
-- ansi: off
insert into t (i) select id + 3000000000 from range(1);
--> error: CAST_OVERFLOW_IN_TABLE_INSERT
set spark.sql.storeAssignmentPolicy=legacy;
--> key: string | value: string
--> "spark.sql.storeAssignmentPolicy" | "legacy"
insert into t (i, d) values (4294967298, 'x');
select * from t;
--> i: int | d: decimal(4,2) | s: string | v: string | c: string | n: struct<a:tinyint,b:array<string>>
--> 1 | 1.01 | "12" | "ab " | "a  " | (1, ["ab", NULL])
--> 2 | NULL | NULL | NULL | NULL | NULL
--> NULL | NULL | "2020-01-02" | NULL | NULL | NULL
