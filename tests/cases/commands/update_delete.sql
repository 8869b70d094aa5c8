create table t (id int, s struct<a: int, b: struct<c: string, d: int>>, file_index int, p string) using delta partitioned by (p);
insert into t values (1, (1, ('x', 1)), 9, 'a b'), (2, null, 9, 'a/b'), (3, (3, ('z', 3)), 9, null), (null, null, 9, null);
update t set s.b.c = 'new', s.a = id * 10 where id < 3;
--> num_affected_rows: bigint
--> 2
select * from t;
--> id: int | s: struct<a:int,b:struct<c:string,d:int>> | file_index: int | p: string
--> 1 | (10, ("new", 1)) | 9 | "a b"
--> 2 | (20, ("new", NULL)) | 9 | "a/b"
--> 3 | (3, ("z", 3)) | 9 | NULL
--> NULL | NULL | 9 | NULL
update t as x set x.id = file_index, file_index = x.id where p is null;
--> num_affected_rows: bigint
--> 2
select id, file_index from t;
--> id: int | file_index: int
--> 1 | 9
--> 2 | 9
--> 9 | 3
--> 9 | NULL
update t set p = 'moved' where id = 1;
--> num_affected_rows: bigint
--> 1
update t set id = 0 where false;
--> num_affected_rows: bigint
--> 0
update t set nope = 1;
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
update t set id = 'x';
--> error: CAST_INVALID_INPUT
delete from t where id > 100;
--> num_affected_rows: bigint
--> 0
delete from t where file_index <> 9;
--> num_affected_rows: bigint
--> 1
select id, file_index, p from t;
--> id: int | file_index: int | p: string
--> 1 | 9 | "moved"
--> 2 | 9 | "a/b"
--> 9 | NULL | NULL
delete from t where p = 'a/b';
--> num_affected_rows: bigint
--> 1
select id, p from t;
--> id: int | p: string
--> 1 | "moved"
--> 9 | NULL
delete from t;
--> num_affected_rows: bigint
--> 2
select * from t;
--> id: int | s: struct<a:int,b:struct<c:string,d:int>> | file_index: int | p: string
