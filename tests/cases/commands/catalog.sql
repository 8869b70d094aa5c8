create database d comment 'x';
create database d;
--> error: SCHEMA_ALREADY_EXISTS
create database if not exists d;
create table d.t (id int, p string) using delta partitioned by (p);
create table d.T (id int) using delta;
--> error: TABLE_OR_VIEW_ALREADY_EXISTS
create table if not exists d.t (other int) using delta;
create table nope.t (id int) using delta;
--> error: SCHEMA_NOT_FOUND
create table `a/b` (id int) using delta;
--> error: INVALID_SCHEMA_OR_RELATION_NAME
create table u (id int, ID int) using delta;
--> error: COLUMN_ALREADY_EXISTS
create table u (id int) using delta partitioned by (nope);
--> error: _LEGACY_ERROR_TEMP_3060
create table u (id int) using nope;
--> error: DATA_SOURCE_NOT_FOUND
create temp view v as select 1 as a;
create temp view v as select 2 as a;
--> error: TEMP_TABLE_OR_VIEW_ALREADY_EXISTS
create or replace temp view v as select * from v;
--> error: RECURSIVE_VIEW
create view w (b) as select id from d.t;
create view bad as select * from v;
--> error: INVALID_TEMP_OBJ_REFERENCE
create global temp view g as select 3 as c;
insert into d.t values (1, 'a');
select * from w, v, global_temp.g;
--> b: int | a: int | c: int
--> 1 | 1 | 3
select spark_catalog.d.t.id, d.t.p, t.id from d.t;
--> id: int | p: string | id: int
--> 1 | "a" | 1
show databases;
--> namespace: string
--> "d"
--> "default"
show tables;
--> namespace: string | tableName: string | isTemporary: boolean
--> "" | "v" | true
--> "default" | "w" | false
show tables in d like 't*';
--> namespace: string | tableName: string | isTemporary: boolean
--> "d" | "t" | false
show views;
--> namespace: string | viewName: string | isTemporary: boolean
--> "" | "v" | true
--> "default" | "w" | false
show columns in d.t;
--> col_name: string
--> "id"
--> "p"
use d;
show current schema;
--> catalog: string | namespace: string
--> "spark_catalog" | "d"
select * from t;
--> id: int | p: string
--> 1 | "a"
select * from default.w;
--> b: int
--> 1
create or replace table t using delta as select id + 1 as next from t;
select * from t;
--> next: int
--> 2
use default;
drop table w;
--> error: WRONG_COMMAND_FOR_OBJECT_TYPE
drop view d.t;
--> error: WRONG_COMMAND_FOR_OBJECT_TYPE
drop view w;
drop database d;
--> error: SCHEMA_NOT_EMPTY
drop database default;
--> error: UNSUPPORTED_FEATURE.DROP_DATABASE
drop database d cascade;
drop table d.t;
--> error: TABLE_OR_VIEW_NOT_FOUND
drop table if exists d.t;
drop view global_temp.g;
