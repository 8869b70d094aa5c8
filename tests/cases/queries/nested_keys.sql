create temp view maps as select * from values (map(3, 4, 1, 2)), (map(1, 2, 3, 4)), (map()), (null) t(m);
select string(m) m, count(*) from maps group by m;
--> m: string | count(1): bigint
--> "{1 -> 2, 3 -> 4}" | 2
--> "{}" | 1
--> NULL | 1
select string(k) k, count(*) from (select array(struct(m)) k from maps) group by rollup (k);
--> k: string | count(1): bigint
--> "[{null}]" | 1
--> "[{{1 -> 2, 3 -> 4}}]" | 2
--> "[{{}}]" | 1
--> NULL | 4
select string(k) k, count(*) from (select map('z', m, 'a', null) k from maps) group by k;
--> k: string | count(1): bigint
--> "{a -> null, z -> null}" | 1
--> "{a -> null, z -> {1 -> 2, 3 -> 4}}" | 2
--> "{a -> null, z -> {}}" | 1
select count(*) over (partition by m) from maps;
--> error: EXPRESSION_TYPE_IS_NOT_ORDERABLE
select a, count(*) from values (array(-0.0d)), (array(0.0d)), (array(1d)) t(a) group by a;
--> a: array<double> | count(1): bigint
--> [0.0D] | 2
--> [1.0D] | 1
