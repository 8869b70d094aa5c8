create temp view v as select * from values (0, 'x'), (2, '2'), (null, null) t(i, s);
select a and b, a or b, not a, !b, a is null, b is not null, isnull(a) from (values (true), (false), (null) x(a)), (values (true), (false), (null) y(b));
--> (a AND b): boolean | (a OR b): boolean | (NOT a): boolean | (NOT b): boolean | (a IS NULL): boolean | (b IS NOT NULL): boolean | (a IS NULL): boolean
--> NULL | NULL | NULL | NULL | true | false | true
--> NULL | true | NULL | false | true | true | true
--> NULL | true | false | NULL | false | false | false
--> false | NULL | NULL | true | true | true | true
--> false | NULL | true | NULL | false | false | false
--> false | false | true | true | false | true | false
--> false | true | false | true | false | true | false
--> false | true | true | false | false | true | false
--> true | true | false | false | false | true | false
select case when i = 0 then 'zero' when i > 0 then 'more' end, case i when 0 then 1 else 2.5 end, if(i > 0, i, null), nvl(i, -1), ifnull(s, 'none'), nvl2(i, 1, 2L), nullif(i, 0L), coalesce(null, i, 7) from v;
--> CASE WHEN (i = 0) THEN zero WHEN (i > 0) THEN more END: string | CASE WHEN (i = 0) THEN 1 ELSE 2.5 END: decimal(11,1) | (IF((i > 0), i, NULL)): int | nvl(i, -1): int | ifnull(s, none): string | nvl2(i, 1, 2): bigint | nullif(i, 0): int | coalesce(NULL, i, 7): int
--> "more" | 2.5 | 2 | 2 | "2" | 1 | 2 | 2
--> "zero" | 1.0 | NULL | 0 | "x" | 1 | NULL | 0
--> NULL | 2.5 | NULL | -1 | "none" | 2 | NULL | 7
select isnan(d), nanvl(d, 1), nanvl(float(d), 2f) a, nanvl(d, null) b from values (1.5d), (double('nan')), (null) t(d);
--> isnan(d): boolean | nanvl(d, 1): double | a: float | b: double
--> false | 1.5D | 1.5F | 1.5D
--> false | NULL | NULL | NULL
--> true | 1.0D | 2.0F | NULL
select case when 1 then 2 end;
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select 1 and true;
--> error: DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
-- No error comes from a branch that a row does not take.
select i <> 0 and 4 / i > 1 a, i = 0 or 4 div i > 1 b, if(i = 0, 0, 4 % i) c, case when s <> 'x' then int(s) end d, case when s <> 'x' then int(s) + 1 end e from v;
--> a: boolean | b: boolean | c: int | d: int | e: int
--> NULL | NULL | NULL | NULL | NULL
--> false | true | 0 | NULL | NULL
--> true | true | 0 | 2 | 3
select coalesce(i, int(s)) a, coalesce(i + 1, int(s)) b, nvl(i, 1 div 0) c from v where i is not null;
--> a: int | b: int | c: bigint
--> 0 | 1 | 0
--> 2 | 3 | 2
select coalesce(i, i + 2147483647) a, coalesce(i + 1, i + 2147483647) b from v;
--> a: int | b: int
--> 0 | 1
--> 2 | 3
--> NULL | NULL
select case when i > 5 then 1 / 0 else 0 end a, if(i > 5, int('x'), 0) b, if(i > 5, 2147483647 + 1, 0) c from v;
--> a: double | b: int | c: int
--> 0.0D | 0 | 0
--> 0.0D | 0 | 0
--> 0.0D | 0 | 0
select i from v where upper(s) <> 'X' and int(s) > 1;
--> i: int
--> 2
select i from v where i = 0 or 4 / i > 1;
--> i: int
--> 0
--> 2
select sum(if(i <> 0, 4 div i, 0)) a, max(if(i <> 0, 4 div i, 1)) b from v;
--> a: bigint | b: bigint
--> 2 | 2
-- A long argument is bound once, and may be NULL.
select coalesce(try_cast(s as timestamp), timestamp(10 div nvl(nullif(i, 0), 1))) a, nullif(try_cast(s as decimal(5,1)), 2d) b, try_cast(s as decimal(5,1)) > 1 or 1 / nvl(i + 1, 1) > 0 c from v;
--> a: timestamp | b: decimal(5,1) | c: boolean
--> 1970-01-01T00:00:05Z | NULL | true
--> 1970-01-01T00:00:10Z | NULL | true
--> 1970-01-01T00:00:10Z | NULL | true
select coalesce(i, try_cast(s as decimal(5,1)) + 1 / (i - i), 0) a from v;
--> a: double
--> 0.0D
--> 0.0D
--> 2.0D
select i / (select max(i) from v) a, i > 0 and (select max(i) from v) / i > 0 b, nullif(i + 0, (select max(double(i)) from v)) c, i between (select min(i) from v) and 1 d, cast((select named_struct('a', max(i)) from v) as struct<b: string>) e from v;
--> a: double | b: boolean | c: int | d: boolean | e: struct<b:string>
--> 0.0D | false | 0 | true | ("2")
--> 1.0D | true | NULL | false | ("2")
--> NULL | NULL | NULL | NULL | ("2")
select nullif(sum(i), 0L) a, nullif(max(i), min(double(i))) b, sum(decimal(i)) / count(*) c, cast(struct(max(i), min(s)) as struct<a: string, b: int>) d from v;
--> a: bigint | b: int | c: decimal(38,18) | d: struct<a:string,b:int>
--> 2 | 2 | 0.666666666666666667 | ("2", 2)
select i, cast(struct(max(i) over (order by i)) as string) a, decimal(i) / sum(decimal(i)) over () b from v;
--> i: int | a: string | b: decimal(31,21)
--> 0 | "{0}" | 0.000000000000000000000
--> 2 | "{2}" | 1.000000000000000000000
--> NULL | "{null}" | NULL
select count(*) c from range(200) where nullif(int(rand() * 2), 0d) = 0;
--> c: bigint
--> 0
select a.i, b.i from v a left join v b on a.i = b.i and b.i <> 0 and 4 div b.i > 1;
--> i: int | i: int
--> 0 | NULL
--> 2 | 2
--> NULL | NULL
select i from (select * from v where s <> 'x') where int(s) = 2;
--> i: int
--> 2
select b.s from (select * from v where s <> 'x') a join v b on int(a.s) = b.i;
--> s: string
--> "2"
select i from (select * from v where i < 1 or upper(s) = 'Y') where i + 2147483647 > 0;
--> i: int
--> 0
