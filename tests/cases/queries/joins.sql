create temp view t as select * from values (1, 10, 'x'), (2, 20, 'y'), (2, 30, null), (null, 40, 'x') t(a, b, c);
create temp view u as select * from values (1, 'one'), (2, 'two'), (3, 'three'), (null, 'none') u(a, d);
select * from t join u on t.a = u.a;
--> a: int | b: int | c: string | a: int | d: string
--> 1 | 10 | "x" | 1 | "one"
--> 2 | 20 | "y" | 2 | "two"
--> 2 | 30 | NULL | 2 | "two"
select * from t left join u on t.a = u.a and d = 'one';
--> a: int | b: int | c: string | a: int | d: string
--> 1 | 10 | "x" | 1 | "one"
--> 2 | 20 | "y" | NULL | NULL
--> 2 | 30 | NULL | NULL | NULL
--> NULL | 40 | "x" | NULL | NULL
select * from t right join u on t.a <=> u.a;
--> a: int | b: int | c: string | a: int | d: string
--> 1 | 10 | "x" | 1 | "one"
--> 2 | 20 | "y" | 2 | "two"
--> 2 | 30 | NULL | 2 | "two"
--> NULL | 40 | "x" | NULL | "none"
--> NULL | NULL | NULL | 3 | "three"
select * from t full join u on t.a = u.a;
--> a: int | b: int | c: string | a: int | d: string
--> 1 | 10 | "x" | 1 | "one"
--> 2 | 20 | "y" | 2 | "two"
--> 2 | 30 | NULL | 2 | "two"
--> NULL | 40 | "x" | NULL | NULL
--> NULL | NULL | NULL | 3 | "three"
--> NULL | NULL | NULL | NULL | "none"
select * from t full join u on t.a < u.a or d = c;
--> a: int | b: int | c: string | a: int | d: string
--> 1 | 10 | "x" | 2 | "two"
--> 1 | 10 | "x" | 3 | "three"
--> 2 | 20 | "y" | 3 | "three"
--> 2 | 30 | NULL | 3 | "three"
--> NULL | 40 | "x" | NULL | NULL
--> NULL | NULL | NULL | 1 | "one"
--> NULL | NULL | NULL | NULL | "none"
select * from t left semi join u on t.a = u.a;
--> a: int | b: int | c: string
--> 1 | 10 | "x"
--> 2 | 20 | "y"
--> 2 | 30 | NULL
select * from t left anti join u on t.a = u.a;
--> a: int | b: int | c: string
--> NULL | 40 | "x"
select * from t left anti join u;
--> a: int | b: int | c: string
select * from t left join u;
--> a: int | b: int | c: string | a: int | d: string
--> 1 | 10 | "x" | 1 | "one"
--> 1 | 10 | "x" | 2 | "two"
--> 1 | 10 | "x" | 3 | "three"
--> 1 | 10 | "x" | NULL | "none"
--> 2 | 20 | "y" | 1 | "one"
--> 2 | 20 | "y" | 2 | "two"
--> 2 | 20 | "y" | 3 | "three"
--> 2 | 20 | "y" | NULL | "none"
--> 2 | 30 | NULL | 1 | "one"
--> 2 | 30 | NULL | 2 | "two"
--> 2 | 30 | NULL | 3 | "three"
--> 2 | 30 | NULL | NULL | "none"
--> NULL | 40 | "x" | 1 | "one"
--> NULL | 40 | "x" | 2 | "two"
--> NULL | 40 | "x" | 3 | "three"
--> NULL | 40 | "x" | NULL | "none"
select d from t left semi join u on t.a = u.a;
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
select count(*) from t cross join u, t as v;
--> count(1): bigint
--> 64
select * from t join u using (a);
--> a: int | b: int | c: string | d: string
--> 1 | 10 | "x" | "one"
--> 2 | 20 | "y" | "two"
--> 2 | 30 | NULL | "two"
select *, t.a, u.a from t left join u using (A);
--> a: int | b: int | c: string | d: string | a: int | a: int
--> 1 | 10 | "x" | "one" | 1 | 1
--> 2 | 20 | "y" | "two" | 2 | 2
--> 2 | 30 | NULL | "two" | 2 | 2
--> NULL | 40 | "x" | NULL | NULL | NULL
select *, t.a, u.a from t right join u using (a);
--> a: int | b: int | c: string | d: string | a: int | a: int
--> 1 | 10 | "x" | "one" | 1 | 1
--> 2 | 20 | "y" | "two" | 2 | 2
--> 2 | 30 | NULL | "two" | 2 | 2
--> 3 | NULL | NULL | "three" | NULL | 3
--> NULL | NULL | NULL | "none" | NULL | NULL
select *, t.a, u.a from t full join u using (a);
--> a: int | b: int | c: string | d: string | a: int | a: int
--> 1 | 10 | "x" | "one" | 1 | 1
--> 2 | 20 | "y" | "two" | 2 | 2
--> 2 | 30 | NULL | "two" | 2 | 2
--> 3 | NULL | NULL | "three" | NULL | 3
--> NULL | 40 | "x" | NULL | NULL | NULL
--> NULL | NULL | NULL | "none" | NULL | NULL
select t.*, u.* from t full join u using (a);
--> a: int | b: int | c: string | a: int | d: string
--> 1 | 10 | "x" | 1 | "one"
--> 2 | 20 | "y" | 2 | "two"
--> 2 | 30 | NULL | 2 | "two"
--> NULL | 40 | "x" | NULL | NULL
--> NULL | NULL | NULL | 3 | "three"
--> NULL | NULL | NULL | NULL | "none"
select t.*, u.* from t join u using (a);
--> a: int | b: int | c: string | a: int | d: string
--> 1 | 10 | "x" | 1 | "one"
--> 2 | 20 | "y" | 2 | "two"
--> 2 | 30 | NULL | 2 | "two"
select * from u left semi join t using (a);
--> a: int | d: string
--> 1 | "one"
--> 2 | "two"
select * from t natural join u;
--> a: int | b: int | c: string | d: string
--> 1 | 10 | "x" | "one"
--> 2 | 20 | "y" | "two"
--> 2 | 30 | NULL | "two"
select * from t natural full join (select 1 as z);
--> a: int | b: int | c: string | z: int
--> 1 | 10 | "x" | 1
--> 2 | 20 | "y" | 1
--> 2 | 30 | NULL | 1
--> NULL | 40 | "x" | 1
select * from t join u using (b);
--> error: UNRESOLVED_USING_COLUMN_FOR_JOIN
select a, d, e from t left join u using (a) left join (select 2 as a, 'e' as e) using (a);
--> a: int | d: string | e: string
--> 1 | "one" | NULL
--> 2 | "two" | "e"
--> 2 | "two" | "e"
--> NULL | NULL | NULL
select a, t.a, v.a from t full join u using (a) full join (select 9L as a) v using (a);
--> a: bigint | a: int | a: bigint
--> 1 | 1 | NULL
--> 2 | 2 | NULL
--> 2 | 2 | NULL
--> 3 | NULL | NULL
--> 9 | NULL | 9
--> NULL | NULL | NULL
--> NULL | NULL | NULL
select b from t right join u using (a) order by t.a, d, b;
--> b: int
--> NULL
--> NULL
--> 10
--> 20
--> 30
select u.a, count(*) from t join u using (a) group by u.a;
--> a: int | count(1): bigint
--> 1 | 1
--> 2 | 2
select x.a from (select * from t join u using (a)) x;
--> a: int
--> 1
--> 2
--> 2
select u.a from (select * from t join u using (a)) x;
--> error: UNRESOLVED_COLUMN.WITH_SUGGESTION
select * from t x join t y on x.a = y.a and x.b < y.b;
--> a: int | b: int | c: string | a: int | b: int | c: string
--> 2 | 20 | "y" | 2 | 30 | NULL
select * from t join t on t.a = t.a;
--> error: AMBIGUOUS_REFERENCE
select * from t join u on t.a;
--> error: JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE
select * from t join u on sum(t.a) = 1;
--> error: UNSUPPORTED_EXPR_FOR_OPERATOR
select * from t join (u join u as v using (a)) using (a);
--> a: int | b: int | c: string | d: string | d: string
--> 1 | 10 | "x" | "one" | "one"
--> 2 | 20 | "y" | "two" | "two"
--> 2 | 30 | NULL | "two" | "two"
select t.b, v.d from t, u right join u as v on u.a = v.a + 2;
--> b: int | d: string
--> 10 | "one"
--> 20 | "one"
--> 30 | "one"
--> 40 | "one"
--> NULL | "none"
--> NULL | "three"
--> NULL | "two"
select * from t join u on t.a = u.a and t.b in (select b from t where c = 'x');
--> a: int | b: int | c: string | a: int | d: string
--> 1 | 10 | "x" | 1 | "one"
select * from t left join u on t.a = u.a and u.a in (select a from t where c = 'x');
--> a: int | b: int | c: string | a: int | d: string
--> 1 | 10 | "x" | 1 | "one"
--> 2 | 20 | "y" | NULL | NULL
--> 2 | 30 | NULL | NULL | NULL
--> NULL | 40 | "x" | NULL | NULL
select * from t left join u on t.a = u.a and exists (select 1 from t as v where v.a = u.a and v.c = 'y');
--> a: int | b: int | c: string | a: int | d: string
--> 1 | 10 | "x" | NULL | NULL
--> 2 | 20 | "y" | 2 | "two"
--> 2 | 30 | NULL | 2 | "two"
--> NULL | 40 | "x" | NULL | NULL
select * from t full join u on t.a = u.a and u.a = (select max(a) from t);
--> a: int | b: int | c: string | a: int | d: string
--> 1 | 10 | "x" | NULL | NULL
--> 2 | 20 | "y" | 2 | "two"
--> 2 | 30 | NULL | 2 | "two"
--> NULL | 40 | "x" | NULL | NULL
--> NULL | NULL | NULL | 1 | "one"
--> NULL | NULL | NULL | 3 | "three"
--> NULL | NULL | NULL | NULL | "none"
select * from t, lateral (select a + b as s);
--> a: int | b: int | c: string | s: int
--> 1 | 10 | "x" | 11
--> 2 | 20 | "y" | 22
--> 2 | 30 | NULL | 32
--> NULL | 40 | "x" | NULL
select * from t join lateral (select d from u where u.a = t.a) on d <> 'one';
--> a: int | b: int | c: string | d: string
--> 2 | 20 | "y" | "two"
--> 2 | 30 | NULL | "two"
select * from t left join lateral (select d from u where u.a > t.a order by d limit 1) v;
--> a: int | b: int | c: string | d: string
--> 1 | 10 | "x" | "three"
--> 2 | 20 | "y" | "three"
--> 2 | 30 | NULL | "three"
--> NULL | 40 | "x" | NULL
select * from t left join lateral (select d from u where u.a = t.a) v on b > 20;
--> a: int | b: int | c: string | d: string
--> 1 | 10 | "x" | NULL
--> 2 | 20 | "y" | NULL
--> 2 | 30 | NULL | "two"
--> NULL | 40 | "x" | NULL
select * from t, lateral (select count(*) as n from u where u.a > t.a);
--> a: int | b: int | c: string | n: bigint
--> 1 | 10 | "x" | 2
--> 2 | 20 | "y" | 1
--> 2 | 30 | NULL | 1
--> NULL | 40 | "x" | 0
select v.* from t, lateral (select t.*) v;
--> a: int | b: int | c: string
--> 1 | 10 | "x"
--> 2 | 20 | "y"
--> 2 | 30 | NULL
--> NULL | 40 | "x"
select * from t, (select t.a);
--> error: UNRESOLVED_COLUMN.WITHOUT_SUGGESTION
select * from (select 1 where false) full join (select 2) on true;
--> 1: int | 2: int
--> NULL | 2
