create temp view v as select * from values (0.5D), (-2.5D), (0D), (-0.0D), (1D), (-1D), (1e-12D), (800D), (null), (double('NaN')), (double('inf')), (double('-inf')) t(x);
select x, acos(x), acosh(x), asin(x), asinh(x), atan(x), atan2(x, -1), atanh(x), cbrt(x), cos(x), cosh(x), cot(x), csc(x), sec(x), sin(x), sinh(x), tan(x), tanh(x), degrees(x), radians(x), exp(x), expm1(x), hypot(x, 3), ln(x), log(x), log(2, x), log(x, 8), log10(x), log1p(x), log2(x), rint(x), sign(x), signum(x), e(), pi() from v;
--> x: double | ACOS(x): double | ACOSH(x): double | ASIN(x): double | ASINH(x): double | ATAN(x): double | ATAN2(x, -1): double | ATANH(x): double | CBRT(x): double | COS(x): double | COSH(x): double | COT(x): double | CSC(x): double | SEC(x): double | SIN(x): double | SINH(x): double | TAN(x): double | TANH(x): double | DEGREES(x): double | RADIANS(x): double | EXP(x): double | EXPM1(x): double | HYPOT(x, 3): double | ln(x): double | LOG(E(), x): double | LOG(2, x): double | LOG(x, 8): double | LOG10(x): double | LOG1P(x): double | LOG2(x): double | rint(x): double | sign(x): double | SIGNUM(x): double | E(): double | PI(): double
--> -0.0D | 1.5707963267948966D | NaN | -0.0D | 0.0D | -0.0D | 3.141592653589793D | -0.0D | -0.0D | 1.0D | 1.0D | -Infinity | -Infinity | 1.0D | -0.0D | -0.0D | -0.0D | -0.0D | -0.0D | -0.0D | 1.0D | -0.0D | 3.0D | NULL | NULL | NULL | NULL | NULL | -0.0D | NULL | -0.0D | -0.0D | -0.0D | 2.718281828459045D | 3.141592653589793D
--> -1.0D | 3.141592653589793D | NaN | -1.5707963267948966D | -0.8813735870195428D | -0.7853981633974483D | -2.356194490192345D | -Infinity | -1.0D | 0.5403023058681398D | 1.543080634815244D | -0.6420926159343306D | -1.1883951057781212D | 1.8508157176809255D | -0.8414709848078965D | -1.1752011936438014D | -1.5574077246549023D | -0.7615941559557649D | -57.29577951308232D | -0.017453292519943295D | 0.36787944117144233D | -0.6321205588285577D | 3.1622776601683795D | NULL | NULL | NULL | NULL | NULL | NULL | NULL | -1.0D | -1.0D | -1.0D | 2.718281828459045D | 3.141592653589793D
--> -2.5D | NaN | NaN | NaN | -1.6472311463710965D | -1.1902899496825317D | -1.9513027039072617D | NaN | -1.3572088082974532D | -0.8011436155469337D | 6.132289479663686D | 1.3386481283041514D | -1.67092154555868D | -1.2482156514688179D | -0.5984721441039564D | -6.0502044810397875D | 0.7470222972386603D | -0.9866142981514303D | -143.2394487827058D | -0.04363323129985824D | 0.0820849986238988D | -0.9179150013761013D | 3.905124837953327D | NULL | NULL | NULL | NULL | NULL | NULL | NULL | -2.0D | -1.0D | -1.0D | 2.718281828459045D | 3.141592653589793D
--> -Infinity | NaN | NaN | NaN | -Infinity | -1.5707963267948966D | -1.5707963267948966D | NaN | -Infinity | NaN | Infinity | NaN | NaN | NaN | NaN | -Infinity | NaN | -1.0D | -Infinity | -Infinity | 0.0D | -1.0D | Infinity | NULL | NULL | NULL | NULL | NULL | NULL | NULL | -Infinity | -1.0D | -1.0D | 2.718281828459045D | 3.141592653589793D
--> 0.0D | 1.5707963267948966D | NaN | 0.0D | 0.0D | 0.0D | 3.141592653589793D | 0.0D | 0.0D | 1.0D | 1.0D | Infinity | Infinity | 1.0D | 0.0D | 0.0D | 0.0D | 0.0D | 0.0D | 0.0D | 1.0D | 0.0D | 3.0D | NULL | NULL | NULL | NULL | NULL | 0.0D | NULL | 0.0D | 0.0D | 0.0D | 2.718281828459045D | 3.141592653589793D
--> 0.5D | 1.0471975511965979D | NaN | 0.5235987755982989D | 0.48121182505960347D | 0.4636476090008061D | 2.677945044588987D | 0.5493061443340548D | 0.7937005259840998D | 0.8775825618903728D | 1.1276259652063807D | 1.830487721712452D | 2.085829642933488D | 1.139493927324549D | 0.479425538604203D | 0.5210953054937474D | 0.5463024898437905D | 0.46211715726000974D | 28.64788975654116D | 0.008726646259971648D | 1.6487212707001282D | 0.6487212707001282D | 3.0413812651491097D | -0.6931471805599453D | -0.6931471805599453D | -1.0D | -3.0D | -0.3010299956639812D | 0.4054651081081644D | -1.0D | 0.0D | 1.0D | 1.0D | 2.718281828459045D | 3.141592653589793D
--> 1.0D | 0.0D | 0.0D | 1.5707963267948966D | 0.8813735870195429D | 0.7853981633974483D | 2.356194490192345D | Infinity | 1.0D | 0.5403023058681398D | 1.543080634815244D | 0.6420926159343306D | 1.1883951057781212D | 1.8508157176809255D | 0.8414709848078965D | 1.1752011936438014D | 1.5574077246549023D | 0.7615941559557649D | 57.29577951308232D | 0.017453292519943295D | 2.7182818284590455D | 1.718281828459045D | 3.1622776601683795D | 0.0D | 0.0D | 0.0D | Infinity | 0.0D | 0.6931471805599453D | 0.0D | 1.0D | 1.0D | 1.0D | 2.718281828459045D | 3.141592653589793D
--> 1e-12D | 1.5707963267938967D | NaN | 1e-12D | 1.000088900581841e-12D | 1e-12D | 3.141592653588793D | 1e-12D | 0.0001D | 1.0D | 1.0D | 1000000000000.0D | 1000000000000.0D | 1.0D | 1e-12D | 1e-12D | 1e-12D | 1e-12D | 5.729577951308232e-11D | 1.7453292519943295e-14D | 1.000000000001D | 1.0000000000005e-12D | 3.0D | -27.631021115928547D | -27.631021115928547D | -39.86313713864835D | -0.0752574989159953D | -12.0D | 9.999999999995e-13D | -39.86313713864835D | 0.0D | 1.0D | 1.0D | 2.718281828459045D | 3.141592653589793D
--> 800.0D | NaN | 7.3777585176026435D | NaN | 7.377759298852644D | 1.5695463274459376D | 1.5720463261438558D | NaN | 9.283177667225559D | -0.44812751321749233D | Infinity | -0.5012782191445607D | 1.1186062099723666D | -2.2315077081970287D | 0.8939696481970214D | Infinity | -1.9949001608458392D | 1.0D | 45836.62361046586D | 13.962634015954636D | Infinity | Infinity | 800.0056249802248D | 6.684611727667927D | 6.684611727667927D | 9.643856189774725D | 0.3110788818253913D | 2.9030899869919438D | 6.68586094706836D | 9.643856189774725D | 800.0D | 1.0D | 1.0D | 2.718281828459045D | 3.141592653589793D
--> Infinity | NaN | Infinity | NaN | Infinity | 1.5707963267948966D | 1.5707963267948966D | NaN | Infinity | NaN | Infinity | NaN | NaN | NaN | NaN | Infinity | NaN | 1.0D | Infinity | Infinity | Infinity | Infinity | Infinity | Infinity | Infinity | Infinity | 0.0D | Infinity | Infinity | Infinity | Infinity | 1.0D | 1.0D | 2.718281828459045D | 3.141592653589793D
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | 2.718281828459045D | 3.141592653589793D
--> NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | 2.718281828459045D | 3.141592653589793D
select n, factorial(n), bit_count(n), bit_count(bigint(n)) a, bit_count(tinyint(n)) b, bit_count(n > 0) c, bit_get(n, 1), getbit(bigint(n), 63), sign(make_dt_interval(n)) s, bitmap_bit_position(n), bitmap_bucket_number(n) from values (0), (5), (20), (21), (-1), (null) t(n);
--> n: int | factorial(n): bigint | bit_count(n): int | a: int | b: int | c: int | bit_get(n, 1): tinyint | getbit(n, 63): tinyint | s: double | bitmap_bit_position(n): bigint | bitmap_bucket_number(n): bigint
--> -1 | NULL | 64 | 64 | 64 | 0 | 1 | 1 | -1.0D | 1 | 0
--> 0 | 1 | 0 | 0 | 0 | 0 | 0 | 0 | 0.0D | 0 | 0
--> 20 | 2432902008176640000 | 2 | 2 | 2 | 1 | 0 | 0 | 1.0D | 19 | 1
--> 21 | NULL | 3 | 3 | 3 | 1 | 0 | 0 | 1.0D | 20 | 1
--> 5 | 120 | 2 | 2 | 2 | 1 | 0 | 0 | 1.0D | 4 | 1
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select bit_get(1, 32);
--> error: INVALID_PARAMETER_VALUE.BIT_POSITION_RANGE
select x, width_bucket(x, 0, 10, 5), width_bucket(x, 1, -3, 4) a, width_bucket(x, 1, 1, 4) b, width_bucket(1, 0, x, 3) c, width_bucket(x, 0, 1, 0) d, width_bucket(interval 3 days, interval 0 days, interval 10 days, 5) e from v;
--> x: double | width_bucket(x, 0, 10, 5): bigint | a: bigint | b: bigint | c: bigint | d: bigint | e: bigint
--> -0.0D | 1 | 2 | NULL | NULL | NULL | 2
--> -1.0D | 0 | 3 | NULL | 0 | NULL | 2
--> -2.5D | 0 | 4 | NULL | 0 | NULL | 2
--> -Infinity | 0 | 5 | NULL | NULL | NULL | 2
--> 0.0D | 1 | 2 | NULL | NULL | NULL | 2
--> 0.5D | 1 | 1 | NULL | 4 | NULL | 2
--> 1.0D | 1 | 1 | NULL | 4 | NULL | 2
--> 1e-12D | 1 | 1 | NULL | 4 | NULL | 2
--> 800.0D | 6 | 0 | NULL | 1 | NULL | 2
--> Infinity | 6 | 0 | NULL | NULL | NULL | 2
--> NULL | NULL | NULL | NULL | NULL | NULL | 2
--> NaN | NULL | NULL | NULL | NULL | NULL | 2
select id, rand(42), randn(42), rand(0) a, rand(-5L) b, uniform(0, 100, 7), uniform(1.0D, 2, 7) c, uniform(-5, 5L, 1) d, uniform(1.5, 10.25, 3) e, randstr(5, 1), monotonically_increasing_id(), spark_partition_id() from range(0, 5, 1, 1);
--> id: bigint | rand(42): double | randn(42): double | a: double | b: double | uniform(0, 100, 7): int | c: double | d: bigint | e: decimal(4,2) | randstr(5, 1): string | monotonically_increasing_id(): bigint | SPARK_PARTITION_ID(): int
--> 0 | 0.619189370225301D | 2.384479054241165D | 0.7604953758285915D | 0.7332337014740989D | 28 | 1.2818812148488588D | 1 | 3.75 | "fYxVf" | 0 | 0
--> 1 | 0.5096018842446481D | 0.1920934041293524D | 0.5234194256885571D | 0.21336765004498004D | 45 | 1.4599881903505634D | 0 | 7.36 | "Arnv7" | 1 | 0
--> 2 | 0.8325259388871524D | 0.7337336533286575D | 0.0953472826424725D | 0.9422193980707882D | 76 | 1.7690971666031956D | -3 | 9.74 | "iSIv0" | 2 | 0
--> 3 | 0.26322809041172357D | -0.5224480195716871D | 0.3163249920547614D | 0.7980383424215645D | 66 | 1.6631414615273217D | -4 | 7.89 | "VT2XL" | 3 | 0
--> 4 | 0.6702867696264135D | 2.060084179317831D | 0.7141011170991605D | 0.08237375137683478D | 52 | 1.520550428327607D | 3 | 2.51 | "8dM7B" | 4 | 0
select asinh(x), acosh(x), hypot(x, x), expm1(x), log1p(x) from values (1e200D), (-1e200D), (1e-200D), (-1e9D) t(x);
--> ASINH(x): double | ACOSH(x): double | HYPOT(x, x): double | EXPM1(x): double | LOG1P(x): double
--> -461.2101657793691D | NaN | 1.414213562373095e+200D | -1.0D | NULL
--> -Infinity | NaN | 1414213562.373095D | -1.0D | NULL
--> 0.0D | NaN | 1.414213562373095e-200D | 1e-200D | 1e-200D
--> 461.2101657793691D | 461.2101657793691D | 1.414213562373095e+200D | Infinity | 460.51701859880916D
select sum(r), sum(n) from (select rand(1) r, randn(1) n from range(0, 70000, 1, 1));
--> sum(r): double | sum(n): double
--> 35085.74083752796D | 110.62968107559678D
select id from range(0, 20, 1, 1) where rand(3) < 0.3;
--> id: bigint
--> 0
--> 17
--> 4
--> 5
select assert_true(id < 5), assert_true(id < 5, 'no'), current_user() = session_user() a, user() = current_user b, version() rlike '^4\\.\\d+\\.\\d+ \\w+$' c from range(1);
--> assert_true((id < 5), '(id < 5)' is not true!): void | assert_true((id < 5), no): void | a: boolean | b: boolean | c: boolean
--> NULL | NULL | true | true | true
select assert_true(id > 5) from range(1);
--> error: USER_RAISED_EXCEPTION
select assert_true(null, 'no');
--> error: USER_RAISED_EXCEPTION
select current_user(), session_user(), user(), version(), randstr(3), uniform(1, 2) limit 0;
--> current_user(): string | session_user(): string | user(): string | version(): string | randstr(3): string | uniform(1, 2): int
select uniform(1, 10, 0), uniform(1Y, 5S, 0) a, uniform(1.5F, 3, 0) b, uniform(1, 2.5, 0) c, uniform(10, 1, 2) d, uniform(null, 1, 0) e, randstr(0, 1), rand(null);
--> uniform(1, 10, 0): int | a: smallint | b: float | c: decimal(2,1) | d: int | e: double | randstr(0, 1): string | rand(NULL): double
--> 7 | 4 | 2.640743F | 2.1 | 5 | NULL | "" | 0.7604953758285915D
select id, row_number() over (order by monotonically_increasing_id()) a from range(0, 3, 1, 1);
--> id: bigint | a: int
--> 0 | 1
--> 1 | 2
--> 2 | 3
select randstr(-1, 1);
--> error: INVALID_PARAMETER_VALUE.LENGTH
