create temp view t as select * from values (1, 10, 'x'), (2, 20, 'y'), (2, 30, null), (null, 40, 'x') t(a, b, c);
create temp view u as select * from values (1, 'one'), (2, 'two'), (3, 'three'), (null, 'none') u(a, d);
select * from t pivot (sum(b) for c in ('x', 'y', 'z', null));
--> a: int | x: bigint | y: bigint | z: bigint | null: bigint
--> 1 | 10 | NULL | NULL | NULL
--> 2 | NULL | 20 | NULL | 30
--> NULL | 40 | NULL | NULL | NULL
select * from t pivot (count(b) as n, max(b) for c in ('x' as ex, 'z'));
--> a: int | ex_n: bigint | ex_max(b): int | z_n: bigint | z_max(b): int
--> 1 | 1 | 10 | NULL | NULL
--> 2 | NULL | NULL | NULL | NULL
--> NULL | 1 | 40 | NULL | NULL
select * from t pivot (count(b) as n, max(cast(b as string)) as s for c in ('x', 'z'));
--> a: int | x_n: bigint | x_s: string | z_n: bigint | z_s: string
--> 1 | 1 | "10" | 0 | NULL
--> 2 | 0 | NULL | 0 | NULL
--> NULL | 1 | "40" | 0 | NULL
select * from t pivot (sum(b) + 1 for (a, c) in ((1, 'x'), (2, 'y') as two));
--> {1, x}: bigint | two: bigint
--> 11 | 21
select * from (select a, b from t) pivot (avg(b) for a in (1, 2L, '3'));
--> 1: double | 2: double | 3: double
--> 10.0D | 25.0D | NULL
select * from (select a, c from t) pivot (first(c) for a in (1, 5));
--> 1: string | 5: string
--> "x" | NULL
select * from (select a, b from t) pivot (sort_array(collect_list(b)) for a in (2, 5));
--> 2: array<int> | 5: array<int>
--> [20, 30] | []
select * from t pivot (b for c in ('x'));
--> error: _LEGACY_ERROR_TEMP_1006
select * from t pivot (sum(b) for c in (a));
--> error: NON_LITERAL_PIVOT_VALUES
select * from t pivot (sum(b) for a in (array(1)));
--> error: PIVOT_VALUE_DATA_TYPE_MISMATCH
select x + 1 from t pivot (sum(b) for c in ('x')) where a = 1;
--> (x + 1): bigint
--> 11
select * from t unpivot (v for k in (a, b));
--> c: string | k: string | v: int
--> "x" | "a" | 1
--> "x" | "b" | 10
--> "x" | "b" | 40
--> "y" | "a" | 2
--> "y" | "b" | 20
--> NULL | "a" | 2
--> NULL | "b" | 30
select * from t unpivot include nulls (v for k in (a as first, B));
--> c: string | k: string | v: int
--> "x" | "B" | 10
--> "x" | "B" | 40
--> "x" | "first" | 1
--> "x" | "first" | NULL
--> "y" | "B" | 20
--> "y" | "first" | 2
--> NULL | "B" | 30
--> NULL | "first" | 2
select * from (select *, 5 as e, 6 as g from t) unpivot ((v, w) for k in ((a, b), (e, g) as second));
--> c: string | k: string | v: int | w: int
--> "x" | "a_b" | 1 | 10
--> "x" | "a_b" | NULL | 40
--> "x" | "second" | 5 | 6
--> "x" | "second" | 5 | 6
--> "y" | "a_b" | 2 | 20
--> "y" | "second" | 5 | 6
--> NULL | "a_b" | 2 | 30
--> NULL | "second" | 5 | 6
select * from t unpivot (v for k in (a, c));
--> error: UNPIVOT_VALUE_DATA_TYPE_MISMATCH
select * from t unpivot ((v, w) for k in ((a, c), (b)));
--> error: (no class)
select * from t unpivot (v for k in (nope));
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
