create table t (id int not null, name varchar(5), price decimal(5,2), p string) using delta partitioned by (p);
insert into t values (1, 'a', 1.005, 'x'), (2, null, 2, 'y');
insert into t partition (p = 'z') values (3, 'c', 3);
insert into t partition (p) select 4, 'd', 4.5, 'z';
insert into t (p, id) values ('y', 5);
insert into t by name select 'x' as P, 6L as id;
select * from t;
--> id: int | name: string | price: decimal(5,2) | p: string
--> 1 | "a" | 1.01 | "x"
--> 2 | NULL | 2.00 | "y"
--> 3 | "c" | 3.00 | "z"
--> 4 | "d" | 4.50 | "z"
--> 5 | NULL | NULL | "y"
--> 6 | NULL | NULL | "x"
insert into t values (null, 'a', 1, 'x');
--> error: DELTA_NOT_NULL_CONSTRAINT_VIOLATED
insert into t values (1, 'toolong', 1, 'x');
--> error: DELTA_EXCEED_CHAR_VARCHAR_LIMIT
insert into t values (1, 'a', 1000, 'x');
--> error: CAST_OVERFLOW_IN_TABLE_INSERT
insert into t values (3000000000, 'a', 1, 'x');
--> error: CAST_OVERFLOW_IN_TABLE_INSERT
insert into t (id, nope) values (1, 2);
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
insert into t (id, id) values (1, 2);
--> error: COLUMN_ALREADY_EXISTS
insert into t (id, name) values (1);
--> error: INSERT_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS
insert into nope values (1);
--> error: TABLE_OR_VIEW_NOT_FOUND
select count(*) from t;
--> count(1): bigint
--> 6
insert overwrite t partition (p = 'x') values (7, 'g', 7);
select id, p from t;
--> id: int | p: string
--> 2 | "y"
--> 3 | "z"
--> 4 | "z"
--> 5 | "y"
--> 7 | "x"
insert into t replace where p = 'y' values (8, 'h', 8, 'y');
insert into t replace where p = 'y' values (9, 'i', 9, 'x');
--> error: DELTA_REPLACE_WHERE_MISMATCH
select id, p from t;
--> id: int | p: string
--> 3 | "z"
--> 4 | "z"
--> 7 | "x"
--> 8 | "y"
set spark.sql.sources.partitionOverwriteMode = dynamic;
--> key: string | value: string
--> "spark.sql.sources.partitionOverwriteMode" | "dynamic"
insert overwrite t values (10, 'j', 10, 'z'), (11, 'k', 11, null);
select id, p from t;
--> id: int | p: string
--> 10 | "z"
--> 11 | NULL
--> 7 | "x"
--> 8 | "y"
reset spark.sql.sources.partitionOverwriteMode;
insert overwrite t select id + 100, name, price, p from t where id > 9;
select id, p from t;
--> id: int | p: string
--> 110 | "z"
--> 111 | NULL

-- Plain files put partition columns last.
create table f (p int, id int) using parquet partitioned by (p);
insert into f values (1, 10), (2, 20), (3, null);
insert overwrite f partition (p = 20) values (4);
select * from f;
--> id: int | p: int
--> 1 | 10
--> 3 | NULL
--> 4 | 20
select * from f where p > 10;
--> id: int | p: int
--> 4 | 20
create table g using parquet as select id, cast(id as string) as s from range(3);
insert into g values (3, '3');
select * from g;
--> id: bigint | s: string
--> 0 | "0"
--> 1 | "1"
--> 2 | "2"
--> 3 | "3"
set spark.sql.sources.partitionOverwriteMode = dynamic;
--> key: string | value: string
--> "spark.sql.sources.partitionOverwriteMode" | "dynamic"
create table kept using delta partitioned by (p) as select 1 as a, 2 as p;
insert overwrite kept partition (p = 2) select 3 where false;
select * from kept;
--> a: int | p: int
--> 1 | 2
