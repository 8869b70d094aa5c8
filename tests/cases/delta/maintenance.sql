-- OPTIMIZE, VACUUM, RESTORE, CLONE and CONVERT: what they refuse, and the rows that they leave.
create table t (a int, b int, m map<int, int>, p int) using delta partitioned by (p) tblproperties ('delta.dataSkippingNumIndexedCols' = '1');
insert into t values (1, 1, null, 1);
create table pq (a int, p int) using parquet partitioned by (p);
insert into pq values (7, 1), (8, null);
optimize t where a = 1;
--> error: DELTA_NON_PARTITION_COLUMN_REFERENCE
optimize t where p in (select 1);
--> error: DELTA_UNSUPPORTED_SUBQUERY_IN_PARTITION_PREDICATES
optimize t zorder by (p);
--> error: DELTA_ZORDERING_ON_PARTITION_COLUMN
optimize t zorder by (nope);
--> error: DELTA_ZORDERING_COLUMN_DOES_NOT_EXIST
optimize t zorder by (b);
--> error: DELTA_ZORDERING_ON_COLUMN_WITHOUT_STATS
optimize t full;
--> error: DELTA_OPTIMIZE_FULL_NOT_SUPPORTED
optimize pq;
--> error: DELTA_ONLY_OPERATION
vacuum pq;
--> error: DELTA_ONLY_OPERATION
vacuum t retain 0 hours;
--> error: DELTA_VACUUM_RETENTION_PERIOD_TOO_SHORT
vacuum t dry run;
--> path: string
describe history pq;
--> error: DELTA_ONLY_OPERATION
describe history nope;
--> error: TABLE_OR_VIEW_NOT_FOUND
restore t to version as of 9;
--> error: DELTA_CANNOT_RESTORE_TABLE_VERSION
restore t to timestamp as of '2000-01-01';
--> error: DELTA_CANNOT_RESTORE_TIMESTAMP_EARLIER
restore t to timestamp as of '2999-01-01';
--> error: DELTA_CANNOT_RESTORE_TIMESTAMP_GREATER
generate nope for table t;
--> error: DELTA_MODE_NOT_SUPPORTED
generate symlink_format_manifest for table pq;
--> error: DELTA_ONLY_OPERATION
replace table nope shallow clone t;
--> error: DELTA_CANNOT_REPLACE_MISSING_TABLE
create table e shallow clone t version as of 0;
--> source_table_size: bigint | source_num_of_files: bigint | num_removed_files: bigint | num_copied_files: bigint | removed_files_size: bigint | copied_files_size: bigint
--> 0 | 0 | 0 | 0 | 0 | 0
create table e shallow clone t;
--> error: DELTA_TABLE_ALREADY_EXISTS
create table if not exists e shallow clone t;
--> source_table_size: bigint | source_num_of_files: bigint | num_removed_files: bigint | num_copied_files: bigint | removed_files_size: bigint | copied_files_size: bigint
create table f shallow clone t tblproperties ('delta.columnMapping.mode' = 'name');
--> error: DELTA_UNSUPPORTED_COLUMN_MAPPING_MODE_CHANGE
create table k (a int, b int) using delta cluster by (a);
optimize k where a = 1;
--> error: DELTA_CLUSTERING_WITH_PARTITION_PREDICATE
optimize k zorder by (b);
--> error: DELTA_CLUSTERING_WITH_ZORDER_BY
convert to delta pq partitioned by (z int);
--> error: DELTA_UNEXPECTED_PARTITION_SCHEMA_FROM_USER
convert to delta pq;
convert to delta pq;
delete from pq where a = 7;
--> num_affected_rows: bigint
--> 1
select * from pq;
--> a: int | p: int
--> 8 | NULL
