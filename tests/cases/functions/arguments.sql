-- Arguments of unusual types, and untyped NULLs.
-- ansi: both
select sum(a), sum(b), avg(a) from values (cast(1.5 as decimal(38,37)), cast(0.5 as decimal(38,38))), (2.5, 0.25) t(a,b);
--> error: NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION
--> with ANSI off:
--> sum(a): decimal(38,37) | sum(b): decimal(38,38) | avg(a): decimal(38,38)
--> 4.0000000000000000000000000000000000000 | 0.75000000000000000000000000000000000000 | NULL
select try_sum(a) from values (cast(0.9 as decimal(38,38))), (0.9) t(a);
--> try_sum(a): decimal(38,38)
--> NULL
select sum(a) from values (cast(repeat('9',38) as decimal(38,0))), (cast(repeat('9',38) as decimal(38,0))) t(a);
--> error: NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION
--> with ANSI off:
--> sum(a): decimal(38,0)
--> NULL
select try_sum(a) from values (cast(repeat('9',38) as decimal(38,0))), (cast(repeat('9',38) as decimal(38,0))) t(a);
--> try_sum(a): decimal(38,0)
--> NULL
select avg(a) from values (9223372036854775807L), (9223372036854775807L) t(a);
--> avg(a): double
--> 9.223372036854776e+18D
select size(collect_set(a)), count(distinct a), mode(a) from values (0D), (-0D), (double('nan')), (double('nan')), (double('nan')) t(a);
--> size(collect_set(a)): int | count(DISTINCT a): bigint | mode(a): double
--> 4 | 2 | NaN
select bit_and('1');
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select bool_and('true'), count_if('true');
--> bool_and(true): boolean | count_if(true): bigint
--> true | 1
--> with ANSI off:
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select bool_and(1);
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select bit_and(null), median(null), median('1'), stddev('1'), min_by(null, 1), listagg(null), mode(null), count_if(null), bool_or(null);
--> bit_and(NULL): int | median(NULL): double | median(1): double | stddev(1): double | min_by(NULL, 1): void | listagg(NULL, NULL): string | mode(NULL): void | count_if(NULL): bigint | bool_or(NULL): boolean
--> NULL | NULL | 1.0D | NULL | NULL | NULL | NULL | 0 | NULL
select unix_micros('2020-01-01');
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select unix_micros(date'2020-01-01');
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select timestamp_micros('1');
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select timestamp_micros(1.5);
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select timestamp_seconds('1');
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select timestamp_seconds(null), timestamp_millis(null);
--> timestamp_seconds(NULL): timestamp | timestamp_millis(NULL): timestamp
--> NULL | NULL
select date_add(date'2020-01-01', s) from values ('1') t(s);
--> date_add(DATE '2020-01-01', s): date
--> 2020-01-02
--> with ANSI off:
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select date_add(date'2020-01-01', 'x');
--> error: CAST_INVALID_INPUT
--> with ANSI off:
--> error: SECOND_FUNCTION_ARGUMENT_NOT_INTEGER
select date_add(date'2020-01-01', '1.5');
--> error: CAST_INVALID_INPUT
--> with ANSI off:
--> error: SECOND_FUNCTION_ARGUMENT_NOT_INTEGER
select map_keys(null);
--> map_keys(NULL): array<void>
--> NULL
select sort_array(null);
--> sort_array(NULL, true): array<void>
--> NULL
select transform(null, x -> x);
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select element_at(null, 1);
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select element_at(array(1), '1'), element_at(array(1), null);
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select element_at(array(1), 1L);
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select element_at(map(1L,2), 1), element_at(map('1',2), '1');
--> element_at(map(1, 2), 1): int | element_at(map(1, 2), 1): int
--> 2 | 2
select explode(null);
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select concat(array(1), null);
--> error: DATATYPE_MISMATCH.DATA_DIFF_TYPES
select concat(array(1), 'a');
--> error: DATATYPE_MISMATCH.DATA_DIFF_TYPES
select concat(binary('a'), null);
--> concat(a, NULL): string
--> NULL
select concat_ws(',', array(1,2));
--> concat_ws(,, array(1, 2)): string
--> "1,2"
select concat_ws(null, 'a'), concat_ws(',', null);
--> concat_ws(NULL, a): string | concat_ws(,, NULL): string
--> NULL | ""
select sequence(1, '3');
--> sequence(1, 3): array<bigint>
--> [1, 2, 3]
--> with ANSI off:
--> error: DATATYPE_MISMATCH.SEQUENCE_WRONG_INPUT_TYPES
select sequence(1, null);
--> sequence(1, NULL): array<int>
--> NULL
select sequence(null, date'2020-01-01');
--> sequence(NULL, DATE '2020-01-01'): array<date>
--> NULL
select sequence(date'2020-01-01', timestamp'2020-01-02 00:00:00');
--> sequence(DATE '2020-01-01', TIMESTAMP '2020-01-02 00:00:00'): array<timestamp>
--> [2020-01-01T00:00:00Z, 2020-01-02T00:00:00Z]
select sequence(date'2020-01-01', date'2020-01-03', interval 36 hours);
--> sequence(DATE '2020-01-01', DATE '2020-01-03', INTERVAL '36' HOUR): array<date>
--> [2020-01-01, 2020-01-02]
select sequence(date'2020-01-01', date'2020-01-01', interval 1 month), sequence(date'2020-01-01', date'2020-01-02', interval 1 month);
--> sequence(DATE '2020-01-01', DATE '2020-01-01', INTERVAL '1' MONTH): array<date> | sequence(DATE '2020-01-01', DATE '2020-01-02', INTERVAL '1' MONTH): array<date>
--> [2020-01-01] | [2020-01-01]
select sequence(date'2020-01-02', date'2020-01-01', interval 1 month);
--> error: (no class)
select sequence(date'2020-03-31', date'2019-12-31', interval -1 month);
--> sequence(DATE '2020-03-31', DATE '2019-12-31', INTERVAL '-1' MONTH): array<date>
--> [2020-03-31, 2020-02-29, 2020-01-31, 2019-12-31]
select to_date(true);
--> error: CAST_INVALID_INPUT
--> with ANSI off:
--> to_date(true): date
--> NULL
select to_date(20200101);
--> error: CAST_INVALID_INPUT
--> with ANSI off:
--> to_date(20200101): date
--> NULL
select to_date(null), to_timestamp(null), to_timestamp(1.5), to_timestamp(date'2020-01-01');
--> to_date(NULL): date | to_timestamp(NULL): timestamp | to_timestamp(1.5): timestamp | to_timestamp(DATE '2020-01-01'): timestamp
--> NULL | NULL | 1970-01-01T00:00:01.500000Z | 2020-01-01T00:00:00Z
select to_timestamp_ntz(1);
--> error: CAST_INVALID_INPUT
--> with ANSI off:
--> to_timestamp_ntz(1): timestamp_ntz
--> NULL
select to_timestamp_ltz(1);
--> to_timestamp_ltz(1): timestamp
--> 1970-01-01T00:00:01Z
select to_timestamp_ntz('2020-01-01 01:00:00+03:00');
--> to_timestamp_ntz(2020-01-01 01:00:00+03:00): timestamp_ntz
--> 2020-01-01T01:00:00
select to_timestamp_ntz(timestamp'2020-01-01 01:00:00');
--> to_timestamp_ntz(TIMESTAMP '2020-01-01 01:00:00'): timestamp_ntz
--> 2020-01-01T01:00:00
select to_date(timestamp_ntz'2020-01-01 01:00:00'), datediff(timestamp_ntz'2020-01-01 01:00:00', '2019-01-01 05:00:00'), date_trunc('day', date'2020-01-01'), date_trunc('day','2020-01-01 03:00:00'), hour(null), extract(year from null), extract(second from '2020-01-01 01:02:03.4');
--> to_date(TIMESTAMP_NTZ '2020-01-01 01:00:00'): date | datediff(TIMESTAMP_NTZ '2020-01-01 01:00:00', 2019-01-01 05:00:00): int | date_trunc(day, DATE '2020-01-01'): timestamp | date_trunc(day, 2020-01-01 03:00:00): timestamp | hour(NULL): int | extract(year FROM NULL): int | extract(second FROM 2020-01-01 01:02:03.4): decimal(8,6)
--> 2020-01-01 | 365 | 2020-01-01T00:00:00Z | 2020-01-01T00:00:00Z | NULL | NULL | 3.400000
select year(s), date_add(s, 1), datediff(s, s), trunc(s,'mm'), hour(s) from values ('x') t(s);
--> error: CAST_INVALID_INPUT
--> with ANSI off:
--> year(s): int | date_add(s, 1): date | datediff(s, s): int | trunc(s, mm): date | hour(s): int
--> NULL | NULL | NULL | NULL | NULL
select length(true), upper(date'2020-01-01'), left(123, 2), right(x'4142', 1), repeat(1, '2'), instr(121, 2), lpad(x'41', 3, 'b'), trim(1), contains(1, 1), startswith(x'41', 'A');
--> length(true): int | upper(DATE '2020-01-01'): string | left(123, 2): string | right(X'4142', 1): string | repeat(1, 2): string | instr(121, 2): int | lpad(X'41', 3, b): string | trim(1): string | contains(1, 1): boolean | startswith(X'41', A): boolean
--> 4 | "2020-01-01" | "12" | "B" | "11" | 2 | "bbA" | "1" | true | true
select substring('abc', 1.9), substring('abc', 2L), repeat('a', 2.5D);
--> substring(abc, 1.9, 2147483647): string | substring(abc, 2, 2147483647): string | repeat(a, 2.5): string
--> "abc" | "bc" | "aa"
select round(1.5, 1L), round(1.55, '1'), round(0.5), round(0.05, 1), floor(0.5), ceil(-0.5), bround(0.5), round(-0.4D), floor(1Y), round(1.5F);
--> round(1.5, 1): decimal(3,1) | round(1.55, 1): decimal(3,1) | round(0.5, 0): decimal(1,0) | round(0.05, 1): decimal(2,1) | FLOOR(0.5): decimal(1,0) | CEIL(-0.5): decimal(1,0) | bround(0.5, 0): decimal(1,0) | round(-0.4, 0): double | FLOOR(1): bigint | round(1.5, 0): float
--> 1.5 | 1.6 | 1 | 0.1 | 0 | 0 | 0 | 0.0D | 1 | 2.0F
select round(true);
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select floor(1.25D, 1), ceil('1.25', 1), floor(null, 1);
--> floor(1.25, 1): decimal(17,1) | ceil(1.25, 1): decimal(22,1) | floor(NULL, 1): decimal(22,1)
--> 1.2 | 1.3 | NULL
select lag(id, 1, 'x') over (order by id) a from range(2);
--> error: CAST_INVALID_INPUT
--> with ANSI off:
--> a: bigint
--> 0
--> NULL
select lag(id, null) over (order by id) a, lag(null, 1, 2) over (order by id) b from range(2);
--> error: _LEGACY_ERROR_TEMP_1035
select lag(array(id), 1, array()) over (order by id) a, lead(struct(id)) over (order by id) b from range(2);
--> a: array<bigint> | b: struct<id:bigint>
--> [0] | NULL
--> [] | (1)
select lag(id, 1, 1.7) over (order by id) a from range(2);
--> a: bigint
--> 0
--> 1
select array_contains(array('1'), 1);
--> error: DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES
select array_contains(array(double('nan')), double('nan')), array_contains(array(), 1), array_contains(array(struct(1,int(null))), struct(1,2)) s;
--> array_contains(array(nan), nan): boolean | array_contains(array(), 1): boolean | s: boolean
--> true | false | false
select map(0D, 1, -0D, 2);
--> error: DUPLICATED_MAP_KEY
select transform(array(1,2), x -> rand() < 2) a, filter(array(1), x -> null) b, transform(array(1), 5) c;
--> a: array<boolean> | b: array<int> | c: array<int>
--> [true, true] | [] | [5]
select stack(1, array(1)), 1;
--> col0: array<int> | 1: int
--> [1] | 1
select stack(2, 1, null, 2L, null);
--> error: DATATYPE_MISMATCH.STACK_COLUMN_DIFF_TYPES
select max(distinct id), first(distinct id), min_by(distinct id, id), skewness(distinct id), median(distinct id), bool_and(distinct id > 0), approx_count_distinct(distinct id) from range(1);
--> max(DISTINCT id): bigint | first(DISTINCT id): bigint | min_by(DISTINCT id, id): bigint | skewness(DISTINCT id): double | median(DISTINCT id): double | bool_and(DISTINCT (id > 0)): boolean | approx_count_distinct(DISTINCT id): bigint
--> 0 | 0 | 0 | NULL | 0.0D | false | 1
select add_months(date'2020-01-31', n) from values (2000000) t(n);
--> add_months(DATE '2020-01-31', n): date
--> 168686-09-30
select named_struct('a', 1, 'A', 2, 'a', 3);
--> named_struct(a, 1, A, 2, a, 3): struct<a:int,A:int,a:int>
--> (1, 2, 3)
select uuid(1) = uuid(1);
--> (uuid() = uuid()): boolean
--> true
select rand(1.5) < 2;
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select rand(null) < 2;
--> (rand(NULL) < 2): boolean
--> true
