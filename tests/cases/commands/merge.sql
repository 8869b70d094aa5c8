create table stock (sku int not null, qty int, note string) using delta;
insert into stock values (7, 70, 'a'), (8, 80, 'b'), (9, 90, 'c');
create temp view feed as select * from values (7, 1, 'x'), (7, 2, 'y') as v(sku, qty, note);
merge into stock t using feed s on t.sku = s.sku when matched then update set *;
--> error: DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE
merge into stock t using feed s on t.sku = s.sku when matched and s.qty = 1 then delete;
--> error: DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE
merge into stock t using feed s on t.sku = s.sku when not matched then insert *;
--> num_affected_rows: bigint | num_updated_rows: bigint | num_deleted_rows: bigint | num_inserted_rows: bigint
--> 0 | 0 | 0 | 0
merge into stock t using feed s on t.sku = s.sku when matched then delete;
--> num_affected_rows: bigint | num_updated_rows: bigint | num_deleted_rows: bigint | num_inserted_rows: bigint
--> 1 | 0 | 1 | 0
select * from stock;
--> sku: int | qty: int | note: string
--> 8 | 80 | "b"
--> 9 | 90 | "c"
merge into stock t using feed s on t.sku = s.sku when not matched then insert (sku, note) values (sku + qty * 100, s.note);
--> num_affected_rows: bigint | num_updated_rows: bigint | num_deleted_rows: bigint | num_inserted_rows: bigint
--> 2 | 0 | 0 | 2
select * from stock;
--> sku: int | qty: int | note: string
--> 107 | NULL | "x"
--> 207 | NULL | "y"
--> 8 | 80 | "b"
--> 9 | 90 | "c"
merge into stock t
using (select * from values (8, 0), (9, 5), (10, 1), (11, -1)) s(k, n) on sku = k
when matched and n = 0 then delete
when matched then update set qty = qty + n
when not matched and n > 0 then insert (sku, qty) values (k, n)
when not matched by source and sku = 107 then update set note = 'stale'
when not matched by source then delete;
--> error: COLUMN_ALIASES_NOT_ALLOWED
select * from stock;
--> sku: int | qty: int | note: string
--> 107 | NULL | "x"
--> 207 | NULL | "y"
--> 8 | 80 | "b"
--> 9 | 90 | "c"
merge into stock t using (select 9L as sku, '1' as qty, 2 as note, 3 as more) s on t.sku = s.sku when matched then update set * when not matched then insert *;
--> num_affected_rows: bigint | num_updated_rows: bigint | num_deleted_rows: bigint | num_inserted_rows: bigint
--> 1 | 1 | 0 | 0
merge into stock t using (select cast(null as int) as sku) s on t.sku = s.sku when not matched then insert (sku) values (s.sku);
--> error: DELTA_NOT_NULL_CONSTRAINT_VIOLATED
merge into stock t using (select 1 as sku where false) s on t.sku = s.sku when matched then delete when not matched then insert (sku) values (1);
--> num_affected_rows: bigint | num_updated_rows: bigint | num_deleted_rows: bigint | num_inserted_rows: bigint
--> 0 | 0 | 0 | 0
merge into stock t using stock s on t.sku = s.sku + 1 when matched then update set note = s.note;
--> num_affected_rows: bigint | num_updated_rows: bigint | num_deleted_rows: bigint | num_inserted_rows: bigint
--> 1 | 1 | 0 | 0
merge into stock t using (select 10 as sku) s on t.sku = s.sku and t.qty > 50 when matched then delete when not matched then insert (sku) values (s.sku);
--> num_affected_rows: bigint | num_updated_rows: bigint | num_deleted_rows: bigint | num_inserted_rows: bigint
--> 1 | 0 | 0 | 1
select * from stock;
--> sku: int | qty: int | note: string
--> 10 | NULL | NULL
--> 107 | NULL | "x"
--> 207 | NULL | "y"
--> 8 | 80 | "b"
--> 9 | 1 | "b"

create table shops (id int, sales int, town string) using delta partitioned by (town);
insert into shops values (1, 10, 'Port Louis'), (2, 20, 'Port Louis');
create temp view fix as select 1 as id, 11 as sales, 'Port Louis' as town;
merge into shops t using fix s on t.id = s.id and t.town = s.town when matched then update set * when not matched then insert *;
--> num_affected_rows: bigint | num_updated_rows: bigint | num_deleted_rows: bigint | num_inserted_rows: bigint
--> 1 | 1 | 0 | 0
merge into shops t using fix s on t.id = s.id and t.town = s.town when matched then update set * when not matched then insert *;
--> num_affected_rows: bigint | num_updated_rows: bigint | num_deleted_rows: bigint | num_inserted_rows: bigint
--> 1 | 1 | 0 | 0
select id, sales from shops;
--> id: int | sales: int
--> 1 | 11
--> 2 | 20
