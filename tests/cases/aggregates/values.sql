create temp view v as select * from values
  (1, 1, null, 'b', true, 0.5D), (1, 2, 6, 'a', false, double('nan')), (1, 3, 6, null, null, -1D), (1, 4, 3, 'é', true, null),
  (1, 5, null, 'a', true, 0D), (2, 6, null, null, null, null) t(g, k, i, s, b, d);
select g, count(*), count(1), count(i), count(null), count(i, s), count(distinct i), count(distinct 1), count(distinct i, s), count_if(b) from v group by g;
--> g: int | count(1): bigint | count(1): bigint | count(i): bigint | count(NULL): bigint | count(i, s): bigint | count(DISTINCT i): bigint | count(DISTINCT 1): bigint | count(DISTINCT i, s): bigint | count_if(b): bigint
--> 1 | 5 | 5 | 3 | 0 | 2 | 2 | 1 | 2 | 3
--> 2 | 1 | 1 | 0 | 0 | 0 | 0 | 1 | 0 | 0
select count(*), count_if(b), collect_list(i), collect_set(i), max(i), first(i), listagg(s), bool_and(b), bit_or(i), mode(i) from v where g > 5;
--> count(1): bigint | count_if(b): bigint | collect_list(i): array<int> | collect_set(i): array<int> | max(i): int | first(i): int | listagg(s, NULL): string | bool_and(b): boolean | bit_or(i): int | mode(i): int
--> 0 | 0 | [] | [] | NULL | NULL | NULL | NULL | NULL | NULL
select count(*) filter (where b), count(distinct s) filter (where k > 2), count_if(b) filter (where k > 1), approx_count_distinct(s), approx_count_distinct(i, 0.01) from v;
--> count(1) FILTER (WHERE b): bigint | count(DISTINCT s) FILTER (WHERE (k > 2)): bigint | count_if(b) FILTER (WHERE (k > 1)): bigint | approx_count_distinct(s): bigint | approx_count_distinct(i): bigint
--> 3 | 2 | 2 | 3 | 2
select g, min(i), max(i), min(s), max(s), min(b), max(b), min(d), max(d), max(null) from v group by g;
--> g: int | min(i): int | max(i): int | min(s): string | max(s): string | min(b): boolean | max(b): boolean | min(d): double | max(d): double | max(NULL): void
--> 1 | 3 | 6 | "a" | "é" | false | true | -1.0D | NaN | NULL
--> 2 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select min(array(i, k)) a, max(array(i, k)) b, min(struct(i, k)) c, max(struct(i, k)) d from v;
--> a: array<int> | b: array<int> | c: struct<i:int,k:int> | d: struct<i:int,k:int>
--> [NULL, 1] | [6, 3] | (NULL, 1) | (6, 3)
select g, min_by(i, k), max_by(i, k), max_by(k, s), min_by(s, d), max_by(k, d), max_by(k, struct(i, k)) m from v group by g;
--> g: int | min_by(i, k): int | max_by(i, k): int | max_by(k, s): int | min_by(s, d): string | max_by(k, d): int | m: int
--> 1 | NULL | NULL | 4 | NULL | 2 | 3
--> 2 | NULL | NULL | NULL | NULL | NULL | 6
select max(map(k, i)) from v;
--> error: DATATYPE_MISMATCH.INVALID_ORDERING_TYPE
select first(i), first(i, true), first(i) ignore nulls, first_value(s) respect nulls, last(i), last(i, true), last_value(s) ignore nulls, any_value(i), any_value(i, true) from v;
--> first(i): int | first(i): int | first(i): int | first_value(s): string | last(i): int | last(i): int | last(s): string | any_value(i): int | any_value(i): int
--> NULL | 6 | 6 | "b" | NULL | 3 | "a" | NULL | 6
select first(i, true) filter (where k > 3), last(s) filter (where k < 3) from v;
--> first(i) FILTER (WHERE (k > 3)): int | last(s) FILTER (WHERE (k < 3)): string
--> 3 | "a"
select first(i, b) from v;
--> error: _LEGACY_ERROR_TEMP_1210
select g, bool_and(b), every(b), bool_or(b), any(b), some(b), bit_and(i), bit_or(i), bit_xor(i), bit_xor(distinct i), bit_or(tinyint(k)) t from v group by g;
--> g: int | bool_and(b): boolean | every(b): boolean | bool_or(b): boolean | any(b): boolean | some(b): boolean | bit_and(i): int | bit_or(i): int | bit_xor(i): int | bit_xor(DISTINCT i): int | t: tinyint
--> 1 | false | false | true | true | true | 2 | 7 | 3 | 5 | 7
--> 2 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | 6
select bit_and(d) from v;
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select g, collect_list(i), array_agg(s), sort_array(collect_set(i)), collect_list(i) filter (where k > 2) from v group by g;
--> g: int | collect_list(i): array<int> | collect_list(s): array<string> | sort_array(collect_set(i), true): array<int> | collect_list(i) FILTER (WHERE (k > 2)): array<int>
--> 1 | [6, 6, 3] | ["b", "a", "é", "a"] | [3, 6] | [6, 3]
--> 2 | [] | [] | [] | []
select sort_array(collect_list(distinct s)) from v;
--> sort_array(collect_list(DISTINCT s), true): array<string>
--> ["a", "b", "é"]
select collect_list(struct(i, s)) l, size(collect_set(struct(i, g))) n from v;
--> l: array<struct<i:int,s:string>> | n: int
--> [(NULL, "b"), (6, "a"), (6, NULL), (3, "é"), (NULL, "a"), (NULL, NULL)] | 4
select collect_set(map(k, i)) from v;
--> error: DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE
select g, listagg(s), string_agg(s, ', '), listagg(i, null) from v group by g;
--> g: int | listagg(s, NULL): string | string_agg(s, , ): string | listagg(i, NULL): string
--> 1 | "baéa" | "b, a, é, a" | "663"
--> 2 | NULL | NULL | NULL
select listagg(s, '-') within group (order by k desc), listagg(distinct s) within group (order by s), listagg(k) within group (order by i desc nulls first, k) from v;
--> listagg(s, -) WITHIN GROUP (ORDER BY k DESC NULLS LAST): string | listagg(DISTINCT s, NULL) WITHIN GROUP (ORDER BY s ASC NULLS FIRST): string | listagg(k, NULL) WITHIN GROUP (ORDER BY i DESC NULLS FIRST, k ASC NULLS FIRST): string
--> "a-é-a-b" | "abé" | "156234"
select listagg(distinct s) within group (order by k) from v;
--> error: INVALID_WITHIN_GROUP_EXPRESSION.MISMATCH_WITH_DISTINCT_INPUT
select listagg(s, s) from v;
--> error: DATATYPE_MISMATCH.NON_FOLDABLE_INPUT
select g, mode(i), mode(s), mode(k, true), mode(i, false) from v group by g;
--> g: int | mode(i): int | mode(s): string | mode() WITHIN GROUP (ORDER BY k DESC): int | mode(i): int
--> 1 | 6 | "a" | 1 | 6
--> 2 | NULL | NULL | 6 | NULL
select mode() within group (order by k), mode() within group (order by k desc) from v;
--> mode() WITHIN GROUP (ORDER BY k DESC): int | mode() WITHIN GROUP (ORDER BY k): int
--> 1 | 6
