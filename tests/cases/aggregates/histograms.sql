create temp view v as select id, (id * 37 % 101) / 4 as d from range(0, 300, 1, 1);
select histogram_numeric(id, 4), histogram_numeric(d, 3), histogram_numeric(cast(d as decimal(5, 2)), 2) as m, histogram_numeric(cast(d as float), 2) as f from v;
--> histogram_numeric(id, 4): array<struct<x:bigint,y:double>> | histogram_numeric(d, 3): array<struct<x:double,y:double>> | m: array<struct<x:decimal(5,2),y:double>> | f: array<struct<x:float,y:double>>
--> [(34, 71.0D), (126, 113.0D), (239, 112.0D), (297, 4.0D)] | [(3.7201086956521725D, 92.0D), (11.831683168316834D, 101.0D), (20.6051401869159D, 107.0D)] | [(5.65, 137.0D), (18.21, 163.0D)] | [(5.6514597F, 137.0D), (18.207056F, 163.0D)]
select id % 2 as k, histogram_numeric(nullif(id % 6, 2), 5) as h from v group by 1;
--> k: bigint | h: array<struct<x:bigint,y:double>>
--> 0 | [(0, 50.0D), (4, 50.0D)]
--> 1 | [(1, 50.0D), (3, 50.0D), (5, 50.0D)]
select histogram_numeric(id, 2) from v where id < 0;
--> histogram_numeric(id, 2): array<struct<x:bigint,y:double>>
--> NULL
select histogram_numeric(id, 1) from v;
--> error: DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
select k, size(collect_set(a)) as n, sort_array(collect_set(a)) as s from values (1, double('nan')), (1, double('nan')), (1, 2D), (1, 2D), (1, null), (2, null), (3, double('nan')) t(k, a) group by k;
--> k: int | n: int | s: array<double>
--> 1 | 3 | [2.0D, NaN, NaN]
--> 2 | 0 | []
--> 3 | 1 | [NaN]
select size(collect_set(a) over ()) as n from values (float('nan')), (float('nan')), (1F), (1F) t(a);
--> n: int
--> 3
--> 3
--> 3
--> 3
