-- INSERT matches fields by name if the query has the table's own names and types.
create table t (i int, s struct<a: int, b: int>, r array<struct<x: int, y: int>>) using delta;
create temp view turned as select named_struct('b', 1, 'a', 2) s, array(named_struct('y', 1, 'x', 2)) r;
insert into t select 1 i, * from turned;
insert into t select 2 other, * from turned;
insert into t select 3L i, * from turned;
insert into t (i, s, r) select 4, * from turned;
select * from t;
--> i: int | s: struct<a:int,b:int> | r: array<struct<x:int,y:int>>
--> 1 | (2, 1) | [(2, 1)]
--> 2 | (1, 2) | [(1, 2)]
--> 3 | (1, 2) | [(1, 2)]
--> 4 | (1, 2) | [(2, 1)]
set spark.databricks.delta.schema.autoMerge.enabled = true;
--> key: string | value: string
--> "spark.databricks.delta.schema.autoMerge.enabled" | "true"
insert overwrite t select 5 i, named_struct('c', 0, 'b', 1, 'a', 2) s, r, 6 more from turned;
select * from t;
--> i: int | s: struct<a:int,b:int,c:int> | r: array<struct<x:int,y:int>> | more: int
--> 5 | (2, 1, 0) | [(2, 1)] | 6
create table parted (s struct<a: int, b: int>, p string) using delta partitioned by (p);
insert into parted partition (p = 'x') select s from turned;
insert into parted values (null, '__HIVE_DEFAULT_PARTITION__');
select * from parted;
--> s: struct<a:int,b:int> | p: string
--> (2, 1) | "x"
--> NULL | NULL
