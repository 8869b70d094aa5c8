create table padded (c char(4), d char(2), v varchar(4)) using delta;
insert into padded values ('ab', 'ab', 'ab'), ('abcd', null, 'ab ');
select c = 'ab', 'ab ' = c, c = 'ab     ', c <> 'ab', c > 'ab', c <=> 'ab', c = d, c = v, v = 'ab' from padded;
--> (c = ab): boolean | (ab  = c): boolean | (c = ab     ): boolean | (NOT (c = ab)): boolean | (c > ab): boolean | (c <=> ab): boolean | (c = d): boolean | (c = v): boolean | (v = ab): boolean
--> false | false | false | true | true | false | NULL | false | false
--> true | true | true | false | false | true | true | false | true
select c in ('ab', 'x'), d in ('ab   '), c between 'ab' and 'ab' from padded;
--> (c IN (ab, x)): boolean | (d IN (ab   )): boolean | between(c, ab, ab): boolean
--> false | NULL | false
--> true | true | false
select x = 'ab' from (select c as x from padded);
--> (x = ab): boolean
--> false
--> true
select count(*) from padded x join padded y on x.c = y.d;
--> count(1): bigint
--> 1
select c, count(*) from padded group by c having c = 'ab';
--> c: string | count(1): bigint
--> "ab  " | 1
select equal_null(c, 'ab') from padded;
--> equal_null(c, ab): boolean
--> false
--> true
