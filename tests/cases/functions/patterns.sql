create temp view s as select * from values ('abc'), ('ABC'), ('a%c'), ('a\\c'), ('a\nc'), ('aéc'), (''), (null) t(s);
select s, s like 'a%', s like '%c', s like 'a_c', s like '%b%', s like '', s like '%', s not like 'abc', s like null from s;
--> s: string | s LIKE a%: boolean | s LIKE %c: boolean | s LIKE a_c: boolean | s LIKE %b%: boolean | "s LIKE ": boolean | s LIKE %: boolean | (NOT s LIKE abc): boolean | s LIKE NULL: boolean
--> "" | false | false | false | false | true | true | true | NULL
--> "ABC" | false | false | false | false | false | true | true | NULL
--> "a%c" | true | true | true | false | false | true | true | NULL
--> "a\\c" | true | true | true | false | false | true | true | NULL
--> "a\nc" | true | true | true | false | false | true | true | NULL
--> "abc" | true | true | true | true | false | true | false | NULL
--> "aéc" | true | true | true | false | false | true | true | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select s, s like 'a\\%c', s like 'a\\\\c', s like 'a/%c' escape '/', s like 'a\\c' escape '/', s ilike 'A_c', s ilike 'aÉ%', like(s, 'a%c') from s;
--> s: string | s LIKE a\%c: boolean | s LIKE a\\c: boolean | s LIKE a/%c ESCAPE '/': boolean | s LIKE a\c ESCAPE '/': boolean | ilike(s, A_c): boolean | ilike(s, aÉ%): boolean | s LIKE a%c: boolean
--> "" | false | false | false | false | false | false | false
--> "ABC" | false | false | false | false | true | false | false
--> "a%c" | true | false | true | false | true | false | true
--> "a\\c" | false | true | false | true | true | false | true
--> "a\nc" | false | false | false | false | true | false | true
--> "abc" | false | false | false | false | true | false | true
--> "aéc" | false | false | false | false | true | true | true
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select s, p, s like p a, s ilike p b from values ('abc', 'a%'), ('a_', 'A\\_'), ('ab', 'a\\_'), ('a', null), (null, 'a') t(s, p);
--> s: string | p: string | a: boolean | b: boolean
--> "a" | NULL | NULL | NULL
--> "a_" | "A\\_" | false | true
--> "ab" | "a\\_" | false | false
--> "abc" | "a%" | true | true
--> NULL | "a" | NULL | NULL
select 123 like '1%';
--> 123 LIKE 1%: boolean
--> true
select s like 'a\\b' from s;
--> error: INVALID_FORMAT.ESC_IN_THE_MIDDLE
select s like 'a\\' from s;
--> error: INVALID_FORMAT.ESC_AT_THE_END
select s like p from values ('a', 'a\\b') t(s, p);
--> error: INVALID_FORMAT.ESC_IN_THE_MIDDLE
