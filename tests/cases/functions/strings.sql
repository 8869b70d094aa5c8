create temp view s as select * from values ('hello'), ('héllo wörld'), (''), ('  a b  '), (null) t(s);
create temp view n as select * from values (-2147483648), (-7), (-2), (0), (1), (3), (2147483647), (null) t(n);
select s, length(s), len(s), char_length(s), length(binary(s)) b, upper(s), ucase(s), lower(upper(s)), lcase(s), length(12.50) from s;
--> s: string | length(s): int | len(s): int | char_length(s): int | b: int | upper(s): string | ucase(s): string | lower(upper(s)): string | lcase(s): string | length(12.50): int
--> "  a b  " | 7 | 7 | 7 | 7 | "  A B  " | "  A B  " | "  a b  " | "  a b  " | 5
--> "" | 0 | 0 | 0 | 0 | "" | "" | "" | "" | 5
--> "hello" | 5 | 5 | 5 | 5 | "HELLO" | "HELLO" | "hello" | "hello" | 5
--> "héllo wörld" | 11 | 11 | 11 | 13 | "HÉLLO WÖRLD" | "HÉLLO WÖRLD" | "héllo wörld" | "héllo wörld" | 5
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | 5
select upper(s), lower(s) from values ('Straße'), ('ǆ ŉ ﬁn'), ('İSTANBUL ı'), ('ΟΔΟΣ Σ'), ('ᾳ') t(s);
--> upper(s): string | lower(s): string
--> "STRASSE" | "straße"
--> "İSTANBUL I" | "i̇stanbul ı"
--> "Ǆ ʼN FIN" | "ǆ ŉ ﬁn"
--> "ΑΙ" | "ᾳ"
--> "ΟΔΟΣ Σ" | "οδος σ"
select substring(s, 2), substr(s, 2, 3), substring(s from 1 for 2), substring(s, 0, 2), substring(s, -3), substring(binary(s), 2, 2) b, substr(12345, '2', 2) from s;
--> substring(s, 2, 2147483647): string | substr(s, 2, 3): string | substring(s, 1, 2): string | substring(s, 0, 2): string | substring(s, -3, 2147483647): string | b: binary | substr(12345, 2, 2): string
--> " a b  " | " a " | "  " | "  " | "b  " | x'2061' | "23"
--> "" | "" | "" | "" | "" | x'' | "23"
--> "ello" | "ell" | "he" | "he" | "llo" | x'656c' | "23"
--> "éllo wörld" | "éll" | "hé" | "hé" | "rld" | x'c3a9' | "23"
--> NULL | NULL | NULL | NULL | NULL | NULL | "23"
select n, substring('héllo', n) a, substring('hello', n, 4) b, substring('héllo', 2, n) c, substring('hello', n, n) d, substring(x'010203', n, 2) e, left('héllo', n) f, right('héllo', n) g from n;
--> n: int | a: string | b: string | c: string | d: string | e: binary | f: string | g: string
--> -2 | "lo" | "lo" | "" | "" | x'0203' | "" | ""
--> -2147483648 | "héll" | "" | "" | "" | x'' | "" | ""
--> -7 | "héllo" | "he" | "" | "" | x'' | "" | ""
--> 0 | "héllo" | "hell" | "" | "" | x'0102' | "" | ""
--> 1 | "héllo" | "hell" | "é" | "h" | x'0102' | "h" | "o"
--> 2147483647 | "" | "" | "éllo" | "" | x'' | "héllo" | "héllo"
--> 3 | "llo" | "llo" | "éll" | "llo" | x'03' | "hél" | "llo"
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select concat(s, '-', s), s || 1, concat(), concat(s), concat(binary(s), x'00') b, concat(1, 2.5, true, date'2020-01-01') c, concat(s, null) from s;
--> concat(s, -, s): string | concat(s, 1): string | concat(): string | concat(s): string | b: binary | c: string | concat(s, NULL): string
--> "  a b  -  a b  " | "  a b  1" | "" | "  a b  " | x'2020612062202000' | "12.5true2020-01-01" | NULL
--> "-" | "1" | "" | "" | x'00' | "12.5true2020-01-01" | NULL
--> "hello-hello" | "hello1" | "" | "hello" | x'68656c6c6f00' | "12.5true2020-01-01" | NULL
--> "héllo wörld-héllo wörld" | "héllo wörld1" | "" | "héllo wörld" | x'68c3a96c6c6f2077c3b6726c6400' | "12.5true2020-01-01" | NULL
--> NULL | NULL | "" | NULL | NULL | "12.5true2020-01-01" | NULL
select concat_ws('-', s, 'x', null, 1), concat_ws(s, 'a', 'b'), concat_ws(','), concat_ws(',', array(s, null, 'y'), s), concat_ws(',', array()) from s;
--> concat_ws(-, s, x, NULL, 1): string | concat_ws(s, a, b): string | concat_ws(,): string | concat_ws(,, array(s, NULL, y), s): string | concat_ws(,, array()): string
--> "  a b  -x-1" | "a  a b  b" | "" | "  a b  ,y,  a b  " | ""
--> "-x-1" | "ab" | "" | ",y," | ""
--> "hello-x-1" | "ahellob" | "" | "hello,y,hello" | ""
--> "héllo wörld-x-1" | "ahéllo wörldb" | "" | "héllo wörld,y,héllo wörld" | ""
--> "x-1" | NULL | "" | "y" | ""
select trim(s), ltrim(s), rtrim(s), btrim(s), trim(both 'ho' from s), trim(leading 'hé' from s), trim(trailing 'ol' from s), btrim(s, 'h '), trim('' from s) from s;
--> trim(s): string | ltrim(s): string | rtrim(s): string | btrim(s): string | TRIM(BOTH ho FROM s): string | TRIM(LEADING hé FROM s): string | TRIM(TRAILING ol FROM s): string | btrim(s, h ): string | TRIM(BOTH  FROM s): string
--> "" | "" | "" | "" | "" | "" | "" | "" | ""
--> "a b" | "a b  " | "  a b" | "a b" | "  a b  " | "  a b  " | "  a b  " | "a b" | "  a b  "
--> "hello" | "hello" | "hello" | "hello" | "ell" | "ello" | "he" | "ello" | "hello"
--> "héllo wörld" | "héllo wörld" | "héllo wörld" | "héllo wörld" | "éllo wörld" | "llo wörld" | "héllo wörld" | "éllo wörld" | "héllo wörld"
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select length(trim(s)) n from values ('\ta\n'), ('\u00a0a\u2003') t(s);
--> n: int
--> 3
--> 3
select n, lpad('héllo', n, 'xy') a, rpad('ab', n, 'éy') b, lpad('ab', n) c, rpad('ab', n, '') d, repeat('é', n) e from n where n is null or n between -7 and 7;
--> n: int | a: string | b: string | c: string | d: string | e: string
--> -2 | "" | "" | "" | "" | ""
--> -7 | "" | "" | "" | "" | ""
--> 0 | "" | "" | "" | "" | ""
--> 1 | "h" | "a" | "a" | "a" | "é"
--> 3 | "hél" | "abé" | " ab" | "ab" | "ééé"
--> NULL | NULL | NULL | NULL | NULL | NULL
select lpad(s, 7), rpad(s, 7, '*'), lpad(7, 3, 0), replace(s, 'l'), replace(s, 'l', 'LL'), replace(s, '', 'x'), replace(s, 'l', null), lpad(s, 3, null) from s;
--> lpad(s, 7,  ): string | rpad(s, 7, *): string | lpad(7, 3, 0): string | replace(s, l, ): string | replace(s, l, LL): string | replace(s, , x): string | replace(s, l, NULL): string | lpad(s, 3, NULL): string
--> "       " | "*******" | "007" | "" | "" | "" | NULL | NULL
--> "  a b  " | "  a b  " | "007" | "  a b  " | "  a b  " | "  a b  " | NULL | NULL
--> "  hello" | "hello**" | "007" | "heo" | "heLLLLo" | "hello" | NULL | NULL
--> "héllo w" | "héllo w" | "007" | "héo wörd" | "héLLLLo wörLLd" | "héllo wörld" | NULL | NULL
--> NULL | NULL | "007" | NULL | NULL | NULL | NULL | NULL
select startswith(s, 'h'), endswith(s, 'ld'), contains(s, 'll'), contains(s, ''), startswith(s, null), contains(x'1234', x'23') a, endswith(binary(s), x'6f') b from s;
--> startswith(s, h): boolean | endswith(s, ld): boolean | contains(s, ll): boolean | contains(s, ): boolean | startswith(s, NULL): boolean | a: boolean | b: boolean
--> NULL | NULL | NULL | NULL | NULL | false | NULL
--> false | false | false | true | NULL | false | false
--> false | false | false | true | NULL | false | false
--> true | false | true | true | NULL | false | true
--> true | true | true | true | NULL | false | false
select instr(s, 'l'), instr(s, ''), instr(s, 'z'), locate('l', s), locate('l', s, 4), position('ö' in s), position('l', s), locate('', s, 3) from s;
--> instr(s, l): int | instr(s, ): int | instr(s, z): int | locate(l, s, 1): int | locate(l, s, 4): int | locate(ö, s, 1): int | position(l, s, 1): int | locate(, s, 3): int
--> 0 | 1 | 0 | 0 | 0 | 0 | 0 | 1
--> 0 | 1 | 0 | 0 | 0 | 0 | 0 | 1
--> 3 | 1 | 0 | 3 | 4 | 0 | 3 | 1
--> 3 | 1 | 0 | 3 | 4 | 8 | 3 | 1
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select n, locate('l', 'héllo', n) a, locate(null, 'a', n) b from n;
--> n: int | a: int | b: int
--> -2 | 0 | NULL
--> -2147483648 | 0 | NULL
--> -7 | 0 | NULL
--> 0 | 0 | NULL
--> 1 | 3 | NULL
--> 2147483647 | 0 | NULL
--> 3 | 3 | NULL
--> NULL | 0 | 0
select upper(array(1));
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select substring('a');
--> error: WRONG_NUM_ARGS.WITHOUT_SUGGESTION
