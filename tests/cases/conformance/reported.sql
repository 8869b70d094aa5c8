-- Kinds of fault that users have reported of other engines.
create temp view marks as select * from values (9), (null), (4), (9) v(m);
select sort_array(collect_list(m)), sort_array(collect_set(m)), sort_array(collect_list(distinct m)) from marks;
--> sort_array(collect_list(m), true): array<int> | sort_array(collect_set(m), true): array<int> | sort_array(collect_list(DISTINCT m), true): array<int>
--> [4, 9, 9] | [4, 9] | [4, 9]
select dayofweek(d) from values (date'2024-03-03'), (date'2024-03-06'), (date'2024-03-09') v(d) order by d;
--> dayofweek(d): int
--> 1
--> 4
--> 7
select sum(v) over (order by n nulls first rows between 1 preceding and current row) as v, n from values (1, 5), (2, null), (3, 7), (4, 1) t(n, v) order by n;
--> v: bigint | n: int
--> 5 | 1
--> 5 | 2
--> 7 | 3
--> 8 | 4
select * from values ('p', 1), ('q', 2) a(qk, x) left join values (10, 'p') b(y, qk) using (qk) left join values (200, 'q') c(z, qk) using (qk) order by qk;
--> qk: string | x: int | y: int | z: int
--> "p" | 1 | 10 | NULL
--> "q" | 2 | NULL | 200
select concat_ws('-', house, street), concat(house, street) from values (1, '12', 'Elm'), (2, null, 'Oak') v(id, house, street) order by id;
--> concat_ws(-, house, street): string | concat(house, street): string
--> "12-Elm" | "12Elm"
--> "Oak" | NULL
select last(r) ignore nulls over (order by n) as filled, last(r) over (order by n) as own from values (1, null), (2, 'x'), (3, null), (4, 'y') v(n, r) order by n;
--> filled: string | own: string
--> NULL | NULL
--> "x" | "x"
--> "x" | NULL
--> "y" | "y"
