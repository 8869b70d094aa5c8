create view v as select 1 as a;
alter view v as select 2 as b, 'x' as c;
select * from v;
--> b: int | c: string
--> 2 | "x"
alter view v set tblproperties ('k' = '1', 'j' = '2');
alter view v unset tblproperties ('j');
alter view v unset tblproperties ('j');
alter view v unset tblproperties if exists ('j');
alter view v as select 3 as b;
show tblproperties v ('k');
--> key: string | value: string
--> "k" | "1"
alter view v rename to w;
select * from w;
--> b: int
--> 3
select * from v;
--> error: TABLE_OR_VIEW_NOT_FOUND
create view x as select * from w;
alter view w as select * from x;
--> error: RECURSIVE_VIEW
alter view w rename to x;
--> error: TABLE_OR_VIEW_ALREADY_EXISTS
select * from x;
--> b: int
--> 3
create temp view t as select 1 as a;
alter view t as select 5 as z;
alter view w as select * from t;
--> error: INVALID_TEMP_OBJ_REFERENCE
alter view t rename to u;
select * from u;
--> z: int
--> 5
select * from t;
--> error: TABLE_OR_VIEW_NOT_FOUND
alter view u set tblproperties ('k' = '1');
--> error: EXPECT_PERMANENT_VIEW_NOT_TEMP
alter view u rename to default.u2;
--> error: _LEGACY_ERROR_TEMP_1074
alter view nope as select 1;
--> error: TABLE_OR_VIEW_NOT_FOUND
create table p (a int) using parquet;
alter view p as select 1;
--> error: EXPECT_VIEW_NOT_TABLE.NO_ALTERNATIVE
alter view p rename to q;
--> error: EXPECT_VIEW_NOT_TABLE.USE_ALTER_TABLE
show functions like 'to_dat*|abs';
--> function: string
--> "abs"
--> "to_date"
show system functions like 'upp*';
--> function: string
--> "upper"
show functions in nope;
--> error: SCHEMA_NOT_FOUND
cache table nope;
--> error: TABLE_OR_VIEW_NOT_FOUND
uncache table nope;
--> error: TABLE_OR_VIEW_NOT_FOUND
uncache table if exists nope;
cache table u as select 1;
--> error: TEMP_TABLE_OR_VIEW_ALREADY_EXISTS
create view noted (a comment 'first', b) as select 1, 2;
describe noted;
--> col_name: string | data_type: string | comment: string
--> "a" | "int" | "first"
--> "b" | "int" | NULL
describe query select * from noted;
--> col_name: string | data_type: string | comment: string
--> "a" | "int" | "first"
--> "b" | "int" | NULL
show create table noted;
--> createtab_stmt: string
--> "CREATE VIEW default.noted (\n  a COMMENT 'first',\n  b)\nWITH SCHEMA COMPENSATION\nAS select 1, 2\n"
create temp view jotted (a comment 'first', b) as select 1, 2;
describe jotted;
--> col_name: string | data_type: string | comment: string
--> "a" | "int" | "first"
--> "b" | "int" | NULL
-- A view keeps its columns, and finds them by name.
create table parts using parquet as select 1 as a, 2L as b;
create view stored (x, y) as select * from parts;
create temp view passing as select * from parts;
create view twice (x, y) as select a, b as a from parts;
alter table parts add column c int;
select * from stored, passing, twice;
--> x: int | y: bigint | a: int | b: bigint | x: int | y: bigint
--> 1 | 2 | 1 | 2 | 1 | 2
drop table parts;
create table parts using parquet as select 9 as c, 3 as B, 4 as a;
select * from stored, passing, twice;
--> x: int | y: bigint | a: int | b: bigint | x: int | y: bigint
--> 4 | 3 | 4 | 3 | 4 | 3
-- A later temporary view does not hide the table that a view read.
create temp view parts as select a + 1 as a, b from parts;
select * from parts, passing;
--> a: int | b: int | a: int | b: bigint
--> 5 | 3 | 4 | 3
drop view parts;
drop table parts;
create table parts using parquet as select '5' as a, 6.7 as b;
select * from stored;
--> x: int | y: bigint
--> 5 | 6
select * from passing;
--> error: CANNOT_UP_CAST_DATATYPE
drop table parts;
create table parts using parquet as select 1 as a, 2 as c;
select * from stored;
--> error: INCOMPATIBLE_VIEW_SCHEMA_CHANGE
