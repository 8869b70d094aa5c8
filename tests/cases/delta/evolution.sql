create table t (id int, s struct<a: int, b: int>, l array<struct<x: int>>) using delta;
insert into t values (1, (1, 1), array(struct(1)));
insert into t values (2, (1, 1), null, 5);
--> error: DELTA_METADATA_MISMATCH
insert into t values (2);
--> error: DELTA_INSERT_COLUMN_ARITY_MISMATCH
insert into t select 2, struct(1), null;
--> error: DELTA_INSERT_COLUMN_ARITY_MISMATCH
insert into t select 2, struct(1, 2, 3), null;
--> error: DELTA_METADATA_MISMATCH
insert into t by name select 3 id, 4 extra;
--> error: DELTA_METADATA_MISMATCH
merge into t using (select 1 id, named_struct('a', 7) s) s on t.id = s.id when matched then update set t.s = s.s;
--> error: DELTA_UPDATE_SCHEMA_MISMATCH_EXPRESSION
merge with schema evolution into t using (select * from values (1, named_struct('c', 'new', 'a', 5), array(named_struct('y', 2, 'x', 3)), 1.5), (9, named_struct('c', 'nine', 'a', 9), null, 9.5) v(id, s, l, extra)) s on t.id = s.id when matched then update set * when not matched then insert *;
--> num_affected_rows: bigint | num_updated_rows: bigint | num_deleted_rows: bigint | num_inserted_rows: bigint
--> 2 | 1 | 0 | 1
select * from t;
--> id: int | s: struct<a:int,b:int,c:string> | l: array<struct<x:int,y:int>> | extra: decimal(2,1)
--> 1 | (5, 1, "new") | [(3, 2)] | 1.5
--> 9 | (9, NULL, "nine") | NULL | 9.5
merge with schema evolution into t using (select 9L id, 'p' one, 'q' other) s on t.id = s.id when matched then update set one = s.one;
--> num_affected_rows: bigint | num_updated_rows: bigint | num_deleted_rows: bigint | num_inserted_rows: bigint
--> 1 | 1 | 0 | 0
select * from t;
--> id: int | s: struct<a:int,b:int,c:string> | l: array<struct<x:int,y:int>> | extra: decimal(2,1) | one: string
--> 1 | (5, 1, "new") | [(3, 2)] | 1.5 | NULL
--> 9 | (9, NULL, "nine") | NULL | 9.5 | "p"

set spark.databricks.delta.schema.autoMerge.enabled = true;
--> key: string | value: string
--> "spark.databricks.delta.schema.autoMerge.enabled" | "true"
create table books (isbn int not null, title string) using delta;
insert into books values (1, 'one'), (2, 'two');
merge into books t using (select 2 as isbn, 'TWO' as title, 300 as pages) s on t.isbn = s.isbn when matched then update set * when not matched then insert *;
--> num_affected_rows: bigint | num_updated_rows: bigint | num_deleted_rows: bigint | num_inserted_rows: bigint
--> 1 | 1 | 0 | 0
insert into books select 3L, 'three', 3, 'x' as shelf;
insert into books by name select 4 isbn, true as lent;
select * from books;
--> isbn: int | title: string | pages: int | shelf: string | lent: boolean
--> 1 | "one" | NULL | NULL | NULL
--> 2 | "TWO" | 300 | NULL | NULL
--> 3 | "three" | 3 | "x" | NULL
--> 4 | NULL | NULL | NULL | true
create table w (a int, f float, d decimal(4, 1)) using delta tblproperties ('delta.enableTypeWidening' = 'true');
insert into w values (1, 1.5f, 1.5);
insert into w select 5000000000, 2.5d, 12345.25;
select * from w;
--> a: bigint | f: double | d: decimal(7,2)
--> 1 | 1.5D | 1.50
--> 5000000000 | 2.5D | 12345.25
set spark.databricks.delta.schema.autoMerge.enabled = false;
--> key: string | value: string
--> "spark.databricks.delta.schema.autoMerge.enabled" | "false"

-- Subqueries and nested fields.
create table m (id int, s struct<a: int, b: string>) using delta;
insert into m values (1, (1, 'x')), (2, null);
update m set s.a = 5;
--> num_affected_rows: bigint
--> 2
update m set s.a = 1, s.a = 2;
--> error: DELTA_CONFLICT_SET_COLUMN
merge into m using (select 3 k) on id = k when not matched then insert (id, s.a) values (k, 1);
--> error: DELTA_UNSUPPORTED_NESTED_FIELD_IN_OPERATION
select * from m;
--> id: int | s: struct<a:int,b:string>
--> 1 | (5, "x")
--> 2 | (5, NULL)

-- A NULL struct in the source, structs in maps, and void columns.
create table n (id int, s struct<a: int, b: int>, m map<string, struct<x: int>>) using delta;
insert into n values (1, (1, 1), map('k', struct(1))), (2, (2, 2), map('k', struct(2))), (3, null, null), (4, null, null);
merge with schema evolution into n using (select * from values (1, null, map('j', named_struct('y', 7))), (3, null, null), (5, null, null) v(id, s, m) union all select 6, named_struct('a', 6), null) s on n.id = s.id when matched then update set * when not matched then insert *;
--> num_affected_rows: bigint | num_updated_rows: bigint | num_deleted_rows: bigint | num_inserted_rows: bigint
--> 4 | 2 | 0 | 2
select * from n;
--> id: int | s: struct<a:int,b:int> | m: map<string,struct<x:int,y:int>>
--> 1 | (NULL, 1) | {"j": (NULL, 7)}
--> 2 | (2, 2) | {"k": (2, NULL)}
--> 3 | NULL | NULL
--> 4 | NULL | NULL
--> 5 | NULL | NULL
--> 6 | (6, NULL) | NULL
merge with schema evolution into n using (select 2 id, named_struct('c', 3, 'd', 4) s) u on n.id = u.id when matched then update set s.c = u.s.c;
--> num_affected_rows: bigint | num_updated_rows: bigint | num_deleted_rows: bigint | num_inserted_rows: bigint
--> 1 | 1 | 0 | 0
select * from n;
--> id: int | s: struct<a:int,b:int,c:int> | m: map<string,struct<x:int,y:int>>
--> 1 | (NULL, 1, NULL) | {"j": (NULL, 7)}
--> 2 | (2, 2, 3) | {"k": (2, NULL)}
--> 3 | NULL | NULL
--> 4 | NULL | NULL
--> 5 | NULL | NULL
--> 6 | (6, NULL, NULL) | NULL
create table o using delta as select 1 id, null nothing;
set spark.databricks.delta.schema.autoMerge.enabled = true;
--> key: string | value: string
--> "spark.databricks.delta.schema.autoMerge.enabled" | "true"
insert into o values (2, 'x');
select * from o;
--> id: int | nothing: string
--> 1 | NULL
--> 2 | "x"
insert into n select 8, named_struct('p', 1, 'q', 2, 'r', 3, 'z', 4), null;
select id, s from n where id > 6;
--> id: int | s: struct<a:int,b:int,c:int,z:int>
--> 8 | (1, 2, 3, 4)
create table x (a int, b int) using delta tblproperties ('delta.enableTypeWidening' = 'true');
alter table x add constraint c check (a > 0);
insert into x select 1L, 1;
--> error: DELTA_CONSTRAINT_DATA_TYPE_MISMATCH
insert into x select 1, 1L;
select * from x;
--> a: int | b: bigint
--> 1 | 1
