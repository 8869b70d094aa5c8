create temp view ints as select * from values (7, 2), (-7, 2), (7, -2), (-7, -2), (0, 5), (null, 0), (1, null) t(a, b);
-- ansi: both
select a + b, a - b, a * b, a / b, a % b, a div b, mod(a, b), pmod(a, b), -a, +a, negative(a), positive(a), abs(a) from ints;
--> (a + b): int | (a - b): int | (a * b): int | (a / b): double | (a % b): int | (a div b): bigint | mod(a, b): int | pmod(a, b): int | (- a): int | (+ a): int | negative(a): int | (+ a): int | abs(a): int
--> -5 | -9 | -14 | -3.5D | -1 | -3 | -1 | 1 | 7 | -7 | 7 | -7 | 7
--> -9 | -5 | 14 | 3.5D | -1 | 3 | -1 | -1 | 7 | -7 | 7 | -7 | 7
--> 5 | -5 | 0 | 0.0D | 0 | 0 | 0 | 0 | 0 | 0 | 0 | 0 | 0
--> 5 | 9 | -14 | -3.5D | 1 | -3 | 1 | 1 | -7 | 7 | -7 | 7 | 7
--> 9 | 5 | 14 | 3.5D | 1 | 3 | 1 | 1 | -7 | 7 | -7 | 7 | 7
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | -1 | 1 | -1 | 1 | 1
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select tinyint(a) + tinyint(b) a, smallint(a) * b b, float(a) * b c, float(a) / float(b) d, float(a) % float(b) e, pmod(double(a), b) f, tinyint(a) div tinyint(b) g, a + null h from ints;
--> a: tinyint | b: int | c: double | d: double | e: float | f: double | g: bigint | h: int
--> -5 | -14 | -14.0D | -3.5D | -1.0F | 1.0D | -3 | NULL
--> -9 | 14 | 14.0D | 3.5D | -1.0F | -1.0D | 3 | NULL
--> 5 | -14 | -14.0D | -3.5D | 1.0F | 1.0D | -3 | NULL
--> 5 | 0 | 0.0D | 0.0D | 0.0F | 0.0D | 0 | NULL
--> 9 | 14 | 14.0D | 3.5D | 1.0F | 1.0D | 3 | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> with ANSI off:
--> a: tinyint | b: int | c: float | d: double | e: float | f: double | g: bigint | h: int
--> -5 | -14 | -14.0F | -3.5D | -1.0F | 1.0D | -3 | NULL
--> -9 | 14 | 14.0F | 3.5D | -1.0F | -1.0D | 3 | NULL
--> 5 | -14 | -14.0F | -3.5D | 1.0F | 1.0D | -3 | NULL
--> 5 | 0 | 0.0F | 0.0D | 0.0F | 0.0D | 0 | NULL
--> 9 | 14 | 14.0F | 3.5D | 1.0F | 1.0D | 3 | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select null + null a, null / null b, null div null c, -null d, null % null e, 1.5 * null f;
--> a: double | b: double | c: bigint | d: double | e: double | f: decimal(5,2)
--> NULL | NULL | NULL | NULL | NULL | NULL
select a + 1 c from values (2147483647) t(a);
--> error: ARITHMETIC_OVERFLOW
--> with ANSI off:
--> c: int
--> -2147483648
select a - 1 c from values (-9223372036854775808L) t(a);
--> error: ARITHMETIC_OVERFLOW
--> with ANSI off:
--> c: bigint
--> 9223372036854775807
select a * a c from values (9223372036854775807L), (3037000500L) t(a);
--> error: ARITHMETIC_OVERFLOW
--> with ANSI off:
--> c: bigint
--> -9223372036709301616
--> 1
select a + a c from values (100y) t(a);
--> error: BINARY_ARITHMETIC_OVERFLOW
--> with ANSI off:
--> c: tinyint
--> -56
select a * a c from values (300s) t(a);
--> error: BINARY_ARITHMETIC_OVERFLOW
--> with ANSI off:
--> c: smallint
--> 24464
select 2147483647 + 1 c;
--> error: ARITHMETIC_OVERFLOW
--> with ANSI off:
--> c: int
--> -2147483648
select -a c from values (-2147483648) t(a);
--> error: ARITHMETIC_OVERFLOW
--> with ANSI off:
--> c: int
--> -2147483648
select -a c from values (-128y) t(a);
--> error: ARITHMETIC_OVERFLOW
--> with ANSI off:
--> c: tinyint
--> -128
select abs(a) c from values (-9223372036854775808L) t(a);
--> error: ARITHMETIC_OVERFLOW
--> with ANSI off:
--> c: bigint
--> -9223372036854775808
select abs(-2147483648) c;
--> error: ARITHMETIC_OVERFLOW
--> with ANSI off:
--> c: int
--> -2147483648
select -(-2147483648) c;
--> error: ARITHMETIC_OVERFLOW
--> with ANSI off:
--> c: int
--> -2147483648
select a div -1 c from values (-9223372036854775808L) t(a);
--> error: ARITHMETIC_OVERFLOW
--> with ANSI off:
--> c: bigint
--> -9223372036854775808
select a % -1 c, a div -1 d, pmod(a + 2, a + 1) e from values (-2147483648) t(a);
--> c: int | d: bigint | e: int
--> 0 | 2147483648 | 3
select a / b c from values (1, 0) t(a, b);
--> error: DIVIDE_BY_ZERO
--> with ANSI off:
--> c: double
--> NULL
select a / b c from values (1d, -0d) t(a, b);
--> error: DIVIDE_BY_ZERO
--> with ANSI off:
--> c: double
--> NULL
select a % b c from values (1, 0) t(a, b);
--> error: REMAINDER_BY_ZERO
--> with ANSI off:
--> c: int
--> NULL
select a % b c from values (1d, 0d) t(a, b);
--> error: REMAINDER_BY_ZERO
--> with ANSI off:
--> c: double
--> NULL
select pmod(a, b) c from values (1, 0) t(a, b);
--> error: REMAINDER_BY_ZERO
--> with ANSI off:
--> c: int
--> NULL
select a div b c from values (1, 0) t(a, b);
--> error: DIVIDE_BY_ZERO
--> with ANSI off:
--> c: bigint
--> NULL
select a div b c from values (1d, 2d) t(a, b);
--> error: DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE
select a * 10 c, a - a d, a % 2 e, -z f from values (1e308d, 0d), (double('inf'), -0d) t(a, z);
--> c: double | d: double | e: double | f: double
--> Infinity | 0.0D | 0.0D | -0.0D
--> Infinity | NaN | NaN | 0.0D
select try_add(a, b), try_subtract(-a, b), try_multiply(a, b), try_divide(a, b), try_mod(a, b) from values (2147483647, 2), (1, 0), (null, 1) t(a, b);
--> try_add(a, b): int | try_subtract((- a), b): int | try_multiply(a, b): int | try_divide(a, b): double | try_mod(a, b): int
--> 1 | -1 | 0 | NULL | NULL
--> NULL | NULL | NULL | 1073741823.5D | 1
--> NULL | NULL | NULL | NULL | NULL
select try_add(a, a) a, try_multiply(b, b) b from values (9223372036854775807L, 100y) t(a, b);
--> a: bigint | b: tinyint
--> NULL | NULL
select try_add(1 / a, 1) c from values (0) t(a);
--> error: DIVIDE_BY_ZERO
--> with ANSI off:
--> c: double
--> NULL
-- ansi: on
select a & b, a | b, a ^ b, ~a, tinyint(a) & bigint(b) c from ints;
--> (a & b): int | (a | b): int | (a ^ b): int | ~a: int | c: bigint
--> -8 | -1 | 7 | 6 | -8
--> 0 | -5 | -5 | 6 | 0
--> 0 | 5 | 5 | -1 | 0
--> 2 | 7 | 5 | -8 | 2
--> 6 | -1 | -7 | -8 | 6
--> NULL | NULL | NULL | -2 | NULL
--> NULL | NULL | NULL | NULL | NULL
select shiftleft(a, b), shiftright(a, b), shiftrightunsigned(a, b), a << b, a >> b, a >>> b, shiftleft(bigint(a), b) c, shiftrightunsigned(bigint(a), b) d, shiftleft(tinyint(a), 33) e from ints;
--> shiftleft(a, b): int | shiftright(a, b): int | shiftrightunsigned(a, b): int | (a << b): int | (a >> b): int | (a >>> b): int | c: bigint | d: bigint | e: int
--> -1073741824 | 0 | 0 | -1073741824 | 0 | 0 | -4611686018427387904 | 0 | 14
--> -28 | -2 | 1073741822 | -28 | -2 | 1073741822 | -28 | 4611686018427387902 | -14
--> 0 | 0 | 0 | 0 | 0 | 0 | 0 | 0 | 0
--> 1073741824 | -1 | 3 | 1073741824 | -1 | 3 | 4611686018427387904 | 3 | -14
--> 28 | 1 | 1 | 28 | 1 | 1 | 28 | 1 | 14
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | 2
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select 1.5 & 1;
--> error: DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
