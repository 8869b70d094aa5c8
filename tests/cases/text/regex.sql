create temp view v as select * from values (1, 'ab12 cd345, Ef6'), (2, ''), (3, null), (4, 'a1\n'), (5, 'é1ü2😀3\r\nx\u000by'), (6, ',a,,b,'), (7, 'baaac') t(id, s);
select id, s rlike '\\d$', regexp(s, '^[a-c]+\\d{2}'), regexp_like(s, '(?i)eF'), s rlike '3.+x' a, s rlike '(?s)3.+x' b, s rlike 'x\\sy' c, s rlike '(a)\\1' d, s rlike '(?<=a)1' e, s rlike '\\p{L}\\p{Digit}' f, s rlike '(?i)É' g, s rlike '(?iu)É' h, s rlike '(?m)3$' i, s rlike '\\Qa,,\\E' j, s rlike '^[a-z&&[^b]]' k, s rlike 'a++a' l, s rlike '\\b1' m, s rlike '' n, s rlike null o, s rlike '1\\z' p, s rlike '(?x) a  b # c' q, s rlike '[^\\W\\d]\\u0031' r, s rlike '\\R' u from v;
--> id: int | RLIKE(s, \d$): boolean | REGEXP(s, ^[a-c]+\d{2}): boolean | REGEXP_LIKE(s, (?i)eF): boolean | a: boolean | b: boolean | c: boolean | d: boolean | e: boolean | f: boolean | g: boolean | h: boolean | i: boolean | j: boolean | k: boolean | l: boolean | m: boolean | n: boolean | o: boolean | p: boolean | q: boolean | r: boolean | u: boolean
--> 1 | true | true | true | false | false | false | false | false | true | false | false | false | false | true | false | false | true | NULL | false | true | true | false
--> 2 | false | false | false | false | false | false | false | false | false | false | false | false | false | false | false | false | true | NULL | false | false | false | false
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | true | false | false | false | false | false | false | true | true | false | false | false | false | true | false | false | true | NULL | false | false | true | true
--> 5 | false | false | false | false | true | true | false | false | true | false | true | true | false | false | false | false | true | NULL | false | false | false | true
--> 6 | false | false | false | false | false | false | false | false | false | false | false | false | true | false | false | false | true | NULL | false | false | false | false
--> 7 | false | false | false | false | false | false | true | false | false | false | false | false | false | false | false | false | true | NULL | false | false | false | false
select id, regexp_extract(s, '([a-z]+)(\\d+)'), regexp_extract(s, '([a-z]+)(\\d+)', 2) a, regexp_extract(s, '\\d+', 0) b, regexp_extract(s, '(x)?(\\d)', 1) c, regexp_extract(s, '(\\d)$', 1) d, regexp_extract(s, '(?<n>\\d)(?=,)') e, regexp_extract(s, '(a)(.)', id % 3) f, regexp_extract(s, 'nothing', 4) g, regexp_extract(s, '(.*)') h from v;
--> id: int | regexp_extract(s, ([a-z]+)(\d+), 1): string | a: string | b: string | c: string | d: string | e: string | f: string | g: string | h: string
--> 1 | "ab" | "12" | "12" | "" | "6" | "5" | "a" | "" | "ab12 cd345, Ef6"
--> 2 | "" | "" | "" | "" | "" | "" | "" | "" | ""
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | "a" | "1" | "1" | "" | "1" | "" | "a" | "" | "a1"
--> 5 | "" | "" | "1" | "" | "" | "" | "" | "" | "é1ü2😀3"
--> 6 | "" | "" | "" | "" | "" | "" | "a," | "" | ",a,,b,"
--> 7 | "" | "" | "" | "" | "" | "" | "a" | "" | "baaac"
select id, regexp_extract_all(s, '([a-z])?(\\d)'), regexp_extract_all(s, '\\d+', 0) a, regexp_extract_all(left(s, 4), '(a*)') b, regexp_extract_all(s, '\\w(?!\\d)', 0) c, regexp_count(s, '\\d'), regexp_count(left(s, 4), 'a*') d, regexp_substr(s, '\\d+'), regexp_substr(s, 'x*') e, regexp_instr(s, '\\d'), regexp_instr(s, 'x') f, regexp_instr(s, '') g from v;
--> id: int | regexp_extract_all(s, ([a-z])?(\d), 1): array<string> | a: array<string> | b: array<string> | c: array<string> | regexp_count(s, \d): int | d: int | regexp_substr(s, \d+): string | e: string | regexp_instr(s, \d, 0): int | f: int | g: int
--> 1 | ["b", "", "d", "", "", "f"] | ["12", "345", "6"] | ["a", "", "", "", ""] | ["a", "2", "c", "5", "E", "6"] | 6 | 5 | "12" | NULL | 3 | 0 | 1
--> 2 | [] | [] | [""] | [] | 0 | 1 | NULL | NULL | 0 | 0 | 1
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | ["a"] | ["1"] | ["a", "", "", ""] | ["1"] | 1 | 4 | "1" | NULL | 2 | 0 | 1
--> 5 | ["", "", ""] | ["1", "2", "3"] | ["", "", "", "", ""] | ["1", "2", "3", "x", "y"] | 3 | 5 | "1" | NULL | 2 | 9 | 1
--> 6 | [] | [] | ["", "a", "", "", ""] | ["a", "b"] | 0 | 5 | NULL | NULL | 0 | 0 | 1
--> 7 | [] | [] | ["", "aaa", ""] | ["b", "a", "a", "a", "c"] | 0 | 3 | NULL | NULL | 0 | 0 | 1
select id, regexp_replace(s, '\\d+', '#'), regexp_replace(s, '([a-z])(\\d)', '$2$1\\$\\\\$11') a, regexp_replace(s, 'a*', '-') b, regexp_replace(s, '\\s+$', '') c, regexp_replace(s, '^\\s*|,$', '') d, regexp_replace(s, '(?<l>[a-z])', '$' || '{l}!') e, regexp_replace(s, '\\d', '#', 4) f, regexp_replace(s, '[^a-zA-Z0-9]', '') g, regexp_replace(s, ',', cast(id as string)) h, regexp_replace(s, '(x)?a', '[$1]') i, regexp_replace(s, '^', '>') j, regexp_replace(s, 'z', '$') k, regexp_replace(s, 'a', null) l, regexp_replace(s, '^a*', '-') m, regexp_replace(s, '(?m)^', '>') n, regexp_replace(s, '\\bc', 'C') o, regexp_replace(s, 'a*?', '-') p from v where id <> 5;
--> id: int | regexp_replace(s, \d+, #, 1): string | a: string | b: string | c: string | d: string | e: string | f: string | g: string | h: string | i: string | j: string | k: string | l: string | m: string | n: string | o: string | p: string
--> 1 | "ab# cd#, Ef#" | "a1b$\\b12 c3d$\\d145, E6f$\\f1" | "--b-1-2- -c-d-3-4-5-,- -E-f-6-" | "ab12 cd345, Ef6" | "ab12 cd345, Ef6" | "a!b!12 c!d!345, Ef!6" | "ab1# cd###, Ef#" | "ab12cd345Ef6" | "ab12 cd3451 Ef6" | "[]b12 cd345, Ef6" | ">ab12 cd345, Ef6" | "ab12 cd345, Ef6" | NULL | "-b12 cd345, Ef6" | ">ab12 cd345, Ef6" | "ab12 Cd345, Ef6" | "-a-b-1-2- -c-d-3-4-5-,- -E-f-6-"
--> 2 | "" | "" | "-" | "" | "" | "" | "" | "" | "" | "" | ">" | "" | NULL | "-" | "" | "" | "-"
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | "a#\n" | "1a$\\a1\n" | "--1-\n-" | "a1" | "a1\n" | "a!1\n" | "a1\n" | "a1" | "a1\n" | "[]1\n" | ">a1\n" | "a1\n" | NULL | "-1\n" | ">a1\n" | "a1\n" | "-a-1-\n-"
--> 6 | ",a,,b," | ",a,,b," | "-,--,-,-b-,-" | ",a,,b," | ",a,,b" | ",a!,,b!," | ",a,,b," | "ab" | "6a66b6" | ",[],,b," | ">,a,,b," | ",a,,b," | NULL | "-,a,,b," | ">,a,,b," | ",a,,b," | "-,-a-,-,-b-,-"
--> 7 | "baaac" | "baaac" | "-b--c-" | "baaac" | "baaac" | "b!a!a!a!c!" | "baaac" | "baaac" | "baaac" | "b[][][]c" | ">baaac" | "baaac" | NULL | "-baaac" | ">baaac" | "baaac" | "-b-a-a-a-c-"
select id, split(s, ','), split(s, ',', 2) a, split(s, ',', 0) b, split(s, '') c, split(s, '', 3) d, split(s, '\\d+') e, split(s, '\\s*,\\s*', 3) f, split(s, '(?=a)') g, split(s, '(,)') h, split(s, '[, ]', id) i, split(s, '\\|') j, split(s, ',', 1) k, split(s, null) l from v;
--> id: int | split(s, ,, -1): array<string> | a: array<string> | b: array<string> | c: array<string> | d: array<string> | e: array<string> | f: array<string> | g: array<string> | h: array<string> | i: array<string> | j: array<string> | k: array<string> | l: array<string>
--> 1 | ["ab12 cd345", " Ef6"] | ["ab12 cd345", " Ef6"] | ["ab12 cd345", " Ef6"] | ["a", "b", "1", "2", " ", "c", "d", "3", "4", "5", ",", " ", "E", "f", "6"] | ["a", "b", "12 cd345, Ef6"] | ["ab", " cd", ", Ef", ""] | ["ab12 cd345", "Ef6"] | ["ab12 cd345, Ef6"] | ["ab12 cd345", " Ef6"] | ["ab12 cd345, Ef6"] | ["ab12 cd345, Ef6"] | ["ab12 cd345, Ef6"] | NULL
--> 2 | [""] | [""] | [""] | [""] | [""] | [""] | [""] | [""] | [""] | [""] | [""] | [""] | NULL
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | ["a1\n"] | ["a1\n"] | ["a1\n"] | ["a", "1", "\n"] | ["a", "1", "\n"] | ["a", "\n"] | ["a1\n"] | ["a1\n"] | ["a1\n"] | ["a1\n"] | ["a1\n"] | ["a1\n"] | NULL
--> 5 | ["é1ü2😀3\r\nx\u000by"] | ["é1ü2😀3\r\nx\u000by"] | ["é1ü2😀3\r\nx\u000by"] | ["é", "1", "ü", "2", "😀", "3", "\r", "\n", "x", "\u000b", "y"] | ["é", "1", "ü2😀3\r\nx\u000by"] | ["é", "ü", "😀", "\r\nx\u000by"] | ["é1ü2😀3\r\nx\u000by"] | ["é1ü2😀3\r\nx\u000by"] | ["é1ü2😀3\r\nx\u000by"] | ["é1ü2😀3\r\nx\u000by"] | ["é1ü2😀3\r\nx\u000by"] | ["é1ü2😀3\r\nx\u000by"] | NULL
--> 6 | ["", "a", "", "b", ""] | ["", "a,,b,"] | ["", "a", "", "b", ""] | [",", "a", ",", ",", "b", ","] | [",", "a", ",,b,"] | [",a,,b,"] | ["", "a", ",b,"] | [",", "a,,b,"] | ["", "a", "", "b", ""] | ["", "a", "", "b", ""] | [",a,,b,"] | [",a,,b,"] | NULL
--> 7 | ["baaac"] | ["baaac"] | ["baaac"] | ["b", "a", "a", "a", "c"] | ["b", "a", "aac"] | ["baaac"] | ["baaac"] | ["b", "a", "a", "ac"] | ["baaac"] | ["baaac"] | ["baaac"] | ["baaac"] | NULL
select split(s, 'a*') a, split(s, '|') b, split(s, '.') c, split(s, '\\b') d from v where id <> 5;
--> a: array<string> | b: array<string> | c: array<string> | d: array<string>
--> NULL | NULL | NULL | NULL
--> ["", "", "1", "\n", ""] | ["a", "1", "\n", ""] | ["", "", "\n"] | ["a1", "\n"]
--> ["", "", "b", "1", "2", " ", "c", "d", "3", "4", "5", ",", " ", "E", "f", "6", ""] | ["a", "b", "1", "2", " ", "c", "d", "3", "4", "5", ",", " ", "E", "f", "6", ""] | ["", "", "", "", "", "", "", "", "", "", "", "", "", "", "", ""] | ["ab12", " ", "cd345", ", ", "Ef6", ""]
--> [""] | [""] | [""] | [""]
--> [",", "", ",", ",", "b", ",", ""] | [",", "a", ",", ",", "b", ",", ""] | ["", "", "", "", "", "", ""] | [",", "a", ",,", "b", ","]
--> ["b", "", "c", ""] | ["b", "a", "a", "a", "c", ""] | ["", "", "", "", "", ""] | ["baaac", ""]
select s rlike p a, regexp_extract(s, p, 0) b, regexp_replace(s, p, r) c, split(s, p) d, regexp_count(s, p) e from values ('a1b22', '\\d+', '<$0>'), ('a.b', '\\.', ''), ('x', null, 'y'), ('Ab', '\\p{Lu}', '_$0') t(s, p, r);
--> a: boolean | b: string | c: string | d: array<string> | e: int
--> NULL | NULL | NULL | NULL | NULL
--> true | "." | "ab" | ["a", "b"] | 1
--> true | "1" | "a<1>b<22>" | ["a", "b", ""] | 2
--> true | "A" | "_Ab" | ["", "b"] | 1
select s rlike '(' from v;
--> error: INVALID_PARAMETER_VALUE.PATTERN
select s rlike 'a{' from v;
--> error: INVALID_PARAMETER_VALUE.PATTERN
select regexp_extract(s, '\\d', 1) from v;
--> error: INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX
select regexp_extract_all(s, '(\\d)', -1) from v;
--> error: INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX
select regexp_replace(s, 'a', '$2') from v;
--> error: INVALID_REGEXP_REPLACE
select regexp_replace(s, 'a', 'b', 0) from v;
--> error: DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
