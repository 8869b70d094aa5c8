create table t (id int not null comment 'key', s struct<a: int>, l array<struct<x: int>>, p string) using delta partitioned by (p) comment 'a table';
insert into t values (1, struct(1), array(struct(1)), 'x');
alter table t add columns (first_one string comment 'c' first, s.b int first, l.element.y int, v varchar(2) after id);
alter table t add column ID int;
--> error: FIELD_ALREADY_EXISTS
alter table t add column n int not null;
--> error: DELTA_OPERATION_NOT_ALLOWED
alter table t add column nope.n int;
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
alter table t add column n int after nope;
--> error: FIELD_NOT_FOUND
alter table t alter column s.b after a;
alter table t alter column first_one comment 'changed';
alter table t alter column nope comment 'changed';
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
alter table t alter column id drop not null;
alter table t alter column id set not null;
--> error: _LEGACY_ERROR_TEMP_2330
alter table t alter column id type bigint;
--> error: DELTA_UNSUPPORTED_ALTER_TABLE_CHANGE_COL_OP
alter table t alter column id type string;
--> error: DELTA_UNSUPPORTED_ALTER_TABLE_CHANGE_COL_OP
alter table t alter column v type varchar(5);
alter table t rename column id to k;
--> error: DELTA_UNSUPPORTED_RENAME_COLUMN
alter table t drop column v;
--> error: DELTA_UNSUPPORTED_DROP_COLUMN
describe table t;
--> col_name: string | data_type: string | comment: string
--> "# Partition Information" | "" | ""
--> "# col_name" | "data_type" | "comment"
--> "first_one" | "string" | "changed"
--> "id" | "int" | "key"
--> "l" | "array<struct<x:int,y:int>>" | NULL
--> "p" | "string" | NULL
--> "p" | "string" | NULL
--> "s" | "struct<a:int,b:int>" | NULL
--> "v" | "string" | NULL
describe table t first_one;
--> info_name: string | info_value: string
--> "col_name" | "first_one"
--> "comment" | "changed"
--> "data_type" | "string"
alter table t set tblproperties ('delta.columnMapping.mode' = 'id');
--> error: DELTA_UNSUPPORTED_COLUMN_MAPPING_MODE_CHANGE
alter table t set tblproperties ('delta.columnMapping.mode' = 'name', 'team' = 'a', 'delta.enableTypeWidening' = 'true');
alter table t set tblproperties ('delta.constraints.x' = 'id > 0');
--> error: DELTA_ADD_CONSTRAINTS
alter table t set tblproperties ('delta.nope' = '1');
--> error: DELTA_UNKNOWN_CONFIGURATION
alter table t add constraint c check (s.a > 0);
alter table t rename column s to z;
--> error: DELTA_CONSTRAINT_DEPENDENT_COLUMN_CHANGE
alter table t drop column s.a;
--> error: DELTA_CONSTRAINT_DEPENDENT_COLUMN_CHANGE
alter table t rename column p to part;
alter table t rename column id to v;
--> error: FIELD_ALREADY_EXISTS
alter table t drop column part;
--> error: DELTA_UNSUPPORTED_DROP_PARTITION_COLUMN
alter table t drop columns (first_one, s.b);
alter table t drop column if exists nope;
alter table t drop column l.element.x;
alter table t drop column l.element.y;
--> error: DELTA_DROP_COLUMN_ON_SINGLE_FIELD_SCHEMA
alter table t add column l.element.x int;
alter table t alter column id type bigint;
alter table t unset tblproperties ('nope');
alter table t unset tblproperties ('team');
alter table t drop constraint c;
select * from t;
--> id: bigint | v: string | s: struct<a:int> | l: array<struct<y:int,x:int>> | part: string
--> 1 | NULL | (1) | [(NULL, NULL)] | "x"
show tblproperties t;
--> key: string | value: string
--> "delta.columnMapping.maxColumnId" | "11"
--> "delta.columnMapping.mode" | "name"
--> "delta.enableTypeWidening" | "true"
--> "delta.feature.appendOnly" | "supported"
--> "delta.feature.checkConstraints" | "supported"
--> "delta.feature.columnMapping" | "supported"
--> "delta.feature.invariants" | "supported"
--> "delta.feature.typeWidening" | "supported"
--> "delta.minReaderVersion" | "3"
--> "delta.minWriterVersion" | "7"
show tblproperties t ('nope');
--> key: string | value: string
--> "nope" | "Table spark_catalog.default.t does not have property: nope"
show tblproperties t ('delta.columnMapping.mode');
--> key: string | value: string
--> "delta.columnMapping.mode" | "name"
alter table t cluster by (id);
--> error: DELTA_ALTER_TABLE_CLUSTER_BY_ON_PARTITIONED_TABLE_NOT_ALLOWED
alter table t drop partition (part = 'x');
--> error: INVALID_PARTITION_OPERATION.PARTITION_MANAGEMENT_IS_UNSUPPORTED
truncate table t partition (part = 'x');
--> error: DELTA_TRUNCATE_TABLE_PARTITION_NOT_SUPPORTED
show partitions t;
--> part: string
--> "x"
alter table t rename to u;
select id from u;
--> id: bigint
--> 1
select id from t;
--> error: TABLE_OR_VIEW_NOT_FOUND
create table k like u;
describe table k;
--> col_name: string | data_type: string | comment: string
--> "# Partition Information" | "" | ""
--> "# col_name" | "data_type" | "comment"
--> "id" | "bigint" | "key"
--> "l" | "array<struct<y:int,x:int>>" | NULL
--> "part" | "string" | NULL
--> "part" | "string" | NULL
--> "s" | "struct<a:int>" | NULL
--> "v" | "string" | NULL
truncate table u;
select count(*) from u;
--> count(1): bigint
--> 0

create table r (a int, b string) using delta cluster by (a);
describe table r;
--> col_name: string | data_type: string | comment: string
--> "a" | "int" | NULL
--> "b" | "string" | NULL
show tblproperties r;
--> key: string | value: string
--> "clusteringColumns" | "[[\"a\"]]"
--> "delta.feature.appendOnly" | "supported"
--> "delta.feature.clustering" | "supported"
--> "delta.feature.domainMetadata" | "supported"
--> "delta.feature.invariants" | "supported"
--> "delta.minReaderVersion" | "1"
--> "delta.minWriterVersion" | "7"
alter table r cluster by (nope);
--> error: DELTA_COLUMN_NOT_FOUND_IN_SCHEMA
alter table r cluster by (b, a);
alter table r replace columns (b string comment 'b', a int, c date);
describe table r;
--> col_name: string | data_type: string | comment: string
--> "a" | "int" | NULL
--> "b" | "string" | "b"
--> "c" | "date" | NULL
alter table r cluster by none;
describe table r;
--> col_name: string | data_type: string | comment: string
--> "a" | "int" | NULL
--> "b" | "string" | "b"
--> "c" | "date" | NULL

create table f (a int comment 'it''s', p int, q string) using parquet partitioned by (p, q) comment 'files' tblproperties ('k' = 'v');
insert into f values (1, 1, 'a/b'), (2, 2, null);
alter table f add columns (b string);
alter table f alter column a comment 'x';
alter table f drop column a;
--> error: UNSUPPORTED_FEATURE.TABLE_OPERATION
show partitions f;
--> partition: string
--> "p=1/q=a%2Fb"
--> "p=2/q=__HIVE_DEFAULT_PARTITION__"
show partitions f partition (p = 1);
--> partition: string
--> "p=1/q=a%2Fb"
show partitions f partition (a = 1);
--> error: PARTITIONS_NOT_FOUND
describe f;
--> col_name: string | data_type: string | comment: string
--> "# Partition Information" | "" | ""
--> "# col_name" | "data_type" | "comment"
--> "a" | "int" | "x"
--> "b" | "string" | NULL
--> "p" | "int" | NULL
--> "p" | "int" | NULL
--> "q" | "string" | NULL
--> "q" | "string" | NULL
show create table f;
--> createtab_stmt: string
--> "CREATE TABLE spark_catalog.default.f (\n  a INT COMMENT 'x',\n  b STRING,\n  p INT,\n  q STRING)\nUSING parquet\nPARTITIONED BY (p, q)\nCOMMENT 'files'\nTBLPROPERTIES (\n  'k' = 'v')\n"
truncate table f partition (p = 1);
select * from f;
--> a: int | b: string | p: int | q: string
--> 2 | NULL | 2 | NULL
alter table f drop partition (p = 7);
--> error: PARTITIONS_NOT_FOUND
alter table f drop partition (p = 2);
--> error: PARTITIONS_NOT_FOUND
select * from f;
--> a: int | b: string | p: int | q: string
--> 2 | NULL | 2 | NULL
describe query select 1 a, array('x') b;
--> col_name: string | data_type: string | comment: string
--> "a" | "int" | NULL
--> "b" | "array<string>" | NULL
create view v as select 1 a;
describe v;
--> col_name: string | data_type: string | comment: string
--> "a" | "int" | NULL
show create table v;
--> createtab_stmt: string
--> "CREATE VIEW default.v (\n  a)\nWITH SCHEMA COMPENSATION\nAS select 1 a\n"
refresh table nope;
--> error: TABLE_OR_VIEW_NOT_FOUND
analyze table f compute statistics;
msck repair table f;
