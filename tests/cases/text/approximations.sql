create temp view v as select id, id % 3 g from range(0, 600, 1, 1);
select n, approx_count_distinct(id % n) a, approx_count_distinct(string(id % n)) b, approx_count_distinct(double(id % n), 0.01) c, approx_count_distinct(if(n = 1, null, int(id % n))) d from v, values (1), (7), (30), (100), (250) t(n) group by n;
--> n: int | a: bigint | b: bigint | c: bigint | d: bigint
--> 1 | 1 | 1 | 1 | 0
--> 100 | 103 | 104 | 100 | 99
--> 250 | 249 | 247 | 252 | 254
--> 30 | 30 | 31 | 30 | 31
--> 7 | 7 | 7 | 7 | 7
select approx_count_distinct(id, 0.5) from v;
--> error: FAILED_FUNCTION_CALL
select n, percentile_approx(id, array(0, 0.1, 0.25, 0.3, 0.5, 0.7, 0.75, 0.9, 0.99, 1)) a from v, values (1), (2), (4), (10), (20), (100), (599) t(n) where id < n group by n;
--> n: int | a: array<bigint>
--> 1 | [0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
--> 10 | [0, 0, 2, 2, 4, 6, 7, 8, 9, 9]
--> 100 | [0, 9, 24, 29, 49, 69, 74, 89, 98, 99]
--> 2 | [0, 0, 0, 0, 0, 1, 1, 1, 1, 1]
--> 20 | [0, 1, 4, 5, 9, 13, 14, 17, 19, 19]
--> 4 | [0, 0, 0, 1, 1, 2, 2, 3, 3, 3]
--> 599 | [0, 59, 149, 179, 299, 419, 449, 539, 593, 598]
select id, skewness(x) over (order by id) a, kurtosis(x) over (order by id rows 3 preceding) b, skewness(x) over () c from (select id, 100 + id * id % 7 x from range(6));
--> id: bigint | a: double | b: double | c: double
--> 0 | NULL | NULL | 0.02960014972977851D
--> 1 | 0.0D | -2.0D | 0.02960014972977851D
--> 2 | 0.5280049792181881D | -1.5000000000000013D | 0.02960014972977851D
--> 3 | 0.4346507595746686D | -1.1542857142857137D | 0.02960014972977851D
--> 4 | 0.37003665016362214D | -0.903047091412744D | 0.02960014972977851D
--> 5 | 0.02960014972977851D | -2.0000000000000004D | 0.02960014972977851D
select g, bitmap_count(bitmap_construct_agg(bitmap_bit_position(id))) a from v group by g;
--> g: bigint | a: bigint
--> 0 | 200
--> 1 | 200
--> 2 | 200
select approx_count_distinct(id % 1000) a, approx_count_distinct(id % 3000) b, approx_count_distinct(string(id)) c, approx_count_distinct(id, 0.3) d, approx_count_distinct(id) filter (where id < 0) e from range(20000);
--> a: bigint | b: bigint | c: bigint | d: bigint | e: bigint
--> 1026 | 2770 | 18604 | 24816 | 0
select id, approx_count_distinct(g) over (order by id) a, percentile_approx(id, 0.5) over (order by id) b, kurtosis(id * id) over (order by id rows between 1 following and unbounded following) c from v where id < 5;
--> id: bigint | a: bigint | b: bigint | c: double
--> 0 | 1 | 0 | -1.2788894898143144D
--> 1 | 2 | 0 | -1.5000000000000004D
--> 2 | 3 | 1 | -2.0D
--> 3 | 3 | 1 | NULL
--> 4 | 3 | 2 | NULL
select percentile_approx(id, 0.07), percentile_approx(id, array(0.55, 0.14, 0.29)) a, percentile_approx(if(id < 0, id, null), array(0.5)) b from v where id < 100;
--> percentile_approx(id, 0.07, 10000): bigint | a: array<bigint> | b: array<bigint>
--> 7 | [55, 14, 28] | NULL
select left(hex(bitmap_or_agg(b)), 8) a, left(hex(bitmap_and_agg(b)), 8) b, length(bitmap_or_agg(b)) c from (select bitmap_construct_agg(id % 20) b from v where id < 30 group by g);
--> a: string | b: string | c: int
--> "FFFF0F00" | "00000000" | 4096
select left(hex(bitmap_or_agg(b)), 8) a, left(hex(bitmap_and_agg(b)), 8) b from values (x'f0'), (x'31ff') t(b);
--> a: string | b: string
--> "F1FF0000" | "30000000"
