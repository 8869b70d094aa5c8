create temp view d as select * from values (0.5D), (2.5D), (-2.5D), (1.005D), (2.675D), (-0.001D), (0.285D), (1250D), (0.49999999999999994D), (1234567890123.455D), (1e300D), (double('nan')), (double('-inf')), (null) t(d);
create temp view m as select cast(m as decimal(6,3)) m from values (0.5), (2.5), (-2.5), (1.005), (-1.015), (999.999), (-0.001), (25), (null) t(m);
create temp view i as select * from values (5), (15), (25), (-25), (-26), (149), (null) t(i);
-- ansi: both
select d, round(d), round(d, 2), round(d, -2), bround(d), bround(d, 2), bround(d, -2), round(d, 30), round(d, -30), round(float(d), 2) f from d;
--> d: double | round(d, 0): double | round(d, 2): double | round(d, -2): double | bround(d, 0): double | bround(d, 2): double | bround(d, -2): double | round(d, 30): double | round(d, -30): double | f: float
--> -0.001D | 0.0D | 0.0D | 0.0D | 0.0D | 0.0D | 0.0D | -0.001D | 0.0D | 0.0F
--> -2.5D | -3.0D | -2.5D | 0.0D | -2.0D | -2.5D | 0.0D | -2.5D | 0.0D | -2.5F
--> -Infinity | -Infinity | -Infinity | -Infinity | -Infinity | -Infinity | -Infinity | -Infinity | -Infinity | -Infinity
--> 0.285D | 0.0D | 0.29D | 0.0D | 0.0D | 0.28D | 0.0D | 0.285D | 0.0D | 0.28F
--> 0.49999999999999994D | 0.0D | 0.5D | 0.0D | 0.0D | 0.5D | 0.0D | 0.49999999999999994D | 0.0D | 0.5F
--> 0.5D | 1.0D | 0.5D | 0.0D | 0.0D | 0.5D | 0.0D | 0.5D | 0.0D | 0.5F
--> 1.005D | 1.0D | 1.01D | 0.0D | 1.0D | 1.0D | 0.0D | 1.005D | 0.0D | 1.0F
--> 1234567890123.455D | 1234567890123.0D | 1234567890123.46D | 1234567890100.0D | 1234567890123.0D | 1234567890123.46D | 1234567890100.0D | 1234567890123.455D | 0.0D | 1234568000000.0F
--> 1250.0D | 1250.0D | 1250.0D | 1300.0D | 1250.0D | 1250.0D | 1200.0D | 1250.0D | 0.0D | 1250.0F
--> 1e+300D | 1e+300D | 1e+300D | 1e+300D | 1e+300D | 1e+300D | 1e+300D | 1e+300D | 1e+300D | Infinity
--> 2.5D | 3.0D | 2.5D | 0.0D | 2.0D | 2.5D | 0.0D | 2.5D | 0.0D | 2.5F
--> 2.675D | 3.0D | 2.68D | 0.0D | 3.0D | 2.68D | 0.0D | 2.675D | 0.0D | 2.67F
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN | NaN
select m, round(m), round(m, 2), round(m, 5), round(m, -1), round(m, -5), bround(m), bround(m, 2), bround(m, -1), round(m, null) from m;
--> m: decimal(6,3) | round(m, 0): decimal(4,0) | round(m, 2): decimal(6,2) | round(m, 5): decimal(7,3) | round(m, -1): decimal(4,0) | round(m, -5): decimal(6,0) | bround(m, 0): decimal(4,0) | bround(m, 2): decimal(6,2) | bround(m, -1): decimal(4,0) | round(m, NULL): decimal(4,0)
--> -0.001 | 0 | 0.00 | -0.001 | 0 | 0 | 0 | 0.00 | 0 | NULL
--> -1.015 | -1 | -1.02 | -1.015 | 0 | 0 | -1 | -1.02 | 0 | NULL
--> -2.500 | -3 | -2.50 | -2.500 | 0 | 0 | -2 | -2.50 | 0 | NULL
--> 0.500 | 1 | 0.50 | 0.500 | 0 | 0 | 0 | 0.50 | 0 | NULL
--> 1.005 | 1 | 1.01 | 1.005 | 0 | 0 | 1 | 1.00 | 0 | NULL
--> 2.500 | 3 | 2.50 | 2.500 | 0 | 0 | 2 | 2.50 | 0 | NULL
--> 25.000 | 25 | 25.00 | 25.000 | 30 | 0 | 25 | 25.00 | 20 | NULL
--> 999.999 | 1000 | 1000.00 | 999.999 | 1000 | 0 | 1000 | 1000.00 | 1000 | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select round(w, 2), bround(w, 17), round(w), round(w, -1) from (select cast(m as decimal(38,18)) w from m);
--> round(w, 2): decimal(23,2) | bround(w, 17): decimal(38,17) | round(w, 0): decimal(21,0) | round(w, -1): decimal(21,0)
--> -1.02 | -1.01500000000000000 | -1 | 0
--> -2.50 | -2.50000000000000000 | -3 | 0
--> 0.00 | -0.00100000000000000 | 0 | 0
--> 0.50 | 0.50000000000000000 | 1 | 0
--> 1.01 | 1.00500000000000000 | 1 | 0
--> 1000.00 | 999.99900000000000000 | 1000 | 1000
--> 2.50 | 2.50000000000000000 | 3 | 0
--> 25.00 | 25.00000000000000000 | 25 | 30
--> NULL | NULL | NULL | NULL
select i, round(i), round(i, 1), round(i, -1), bround(i, -1), round(i, -2), round(bigint(i), -25) l, round(i, null) from i;
--> i: int | round(i, 0): int | round(i, 1): int | round(i, -1): int | bround(i, -1): int | round(i, -2): int | l: bigint | round(i, NULL): int
--> -25 | -25 | -25 | -30 | -20 | 0 | 0 | NULL
--> -26 | -26 | -26 | -30 | -30 | 0 | 0 | NULL
--> 149 | 149 | 149 | 150 | 150 | 100 | 0 | NULL
--> 15 | 15 | 15 | 20 | 20 | 0 | 0 | NULL
--> 25 | 25 | 25 | 30 | 20 | 0 | 0 | NULL
--> 5 | 5 | 5 | 10 | 0 | 0 | 0 | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select round(b, -1) from values (127Y) t(b);
--> error: ARITHMETIC_OVERFLOW
--> with ANSI off:
--> round(b, -1): tinyint
--> -126
select round(m, -1) from values (99999999999999999999999999999999999999BD) t(m);
--> error: NUMERIC_VALUE_OUT_OF_RANGE.WITHOUT_SUGGESTION
select round('2.5'), round(null), floor('1.5'), ceil(null);
--> round(2.5, 0): double | round(NULL, 0): double | FLOOR(1.5): bigint | CEIL(NULL): bigint
--> 3.0D | NULL | 1 | NULL
select round(d, i) from d, i;
--> error: DATATYPE_MISMATCH.NON_FOLDABLE_INPUT
select d, floor(d), ceil(d), ceiling(float(d)) f from d;
--> d: double | FLOOR(d): bigint | CEIL(d): bigint | f: bigint
--> -0.001D | -1 | 0 | 0
--> -2.5D | -3 | -2 | -2
--> -Infinity | -9223372036854775808 | -9223372036854775808 | -9223372036854775808
--> 0.285D | 0 | 1 | 1
--> 0.49999999999999994D | 0 | 1 | 1
--> 0.5D | 0 | 1 | 1
--> 1.005D | 1 | 2 | 2
--> 1234567890123.455D | 1234567890123 | 1234567890124 | 1234567954432
--> 1250.0D | 1250 | 1250 | 1250
--> 1e+300D | 9223372036854775807 | 9223372036854775807 | 9223372036854775807
--> 2.5D | 2 | 3 | 3
--> 2.675D | 2 | 3 | 3
--> NULL | NULL | NULL | NULL
--> NaN | 0 | 0 | 0
select m, floor(m), ceil(m), floor(m, 1), ceil(m, 2), floor(m, -1), ceiling(m, -1), ceil(m, 4) from m;
--> m: decimal(6,3) | FLOOR(m): decimal(4,0) | CEIL(m): decimal(4,0) | floor(m, 1): decimal(5,1) | ceil(m, 2): decimal(6,2) | floor(m, -1): decimal(4,0) | ceiling(m, -1): decimal(4,0) | ceil(m, 4): decimal(7,3)
--> -0.001 | -1 | 0 | -0.1 | 0.00 | -10 | 0 | -0.001
--> -1.015 | -2 | -1 | -1.1 | -1.01 | -10 | 0 | -1.015
--> -2.500 | -3 | -2 | -2.5 | -2.50 | -10 | 0 | -2.500
--> 0.500 | 0 | 1 | 0.5 | 0.50 | 0 | 10 | 0.500
--> 1.005 | 1 | 2 | 1.0 | 1.01 | 0 | 10 | 1.005
--> 2.500 | 2 | 3 | 2.5 | 2.50 | 0 | 10 | 2.500
--> 25.000 | 25 | 25 | 25.0 | 25.00 | 20 | 30 | 25.000
--> 999.999 | 999 | 1000 | 999.9 | 1000.00 | 990 | 1000 | 999.999
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select floor(i), ceil(bigint(i)) l, floor(i, -1), ceil(i, -1), floor(9223372036854775807L) from i;
--> FLOOR(i): bigint | l: bigint | floor(i, -1): decimal(11,0) | ceil(i, -1): decimal(11,0) | FLOOR(9223372036854775807): bigint
--> -25 | -25 | -30 | -20 | 9223372036854775807
--> -26 | -26 | -30 | -20 | 9223372036854775807
--> 149 | 149 | 140 | 150 | 9223372036854775807
--> 15 | 15 | 10 | 20 | 9223372036854775807
--> 25 | 25 | 20 | 30 | 9223372036854775807
--> 5 | 5 | 0 | 10 | 9223372036854775807
--> NULL | NULL | NULL | NULL | 9223372036854775807
select d, sqrt(d), pow(d, 2), power(2, d), pow(1, d), pow(d, 0), pow(-8, d) from d;
--> d: double | SQRT(d): double | pow(d, 2): double | POWER(2, d): double | pow(1, d): double | pow(d, 0): double | pow(-8, d): double
--> -0.001D | NaN | 1e-06D | 0.9993070929904525D | 1.0D | 1.0D | NaN
--> -2.5D | NaN | 6.25D | 0.17677669529663687D | 1.0D | 1.0D | NaN
--> -Infinity | NaN | Infinity | 0.0D | NaN | 1.0D | 0.0D
--> 0.285D | 0.5338539126015656D | 0.08122499999999999D | 1.2184102636751912D | 1.0D | 1.0D | NaN
--> 0.49999999999999994D | 0.7071067811865475D | 0.24999999999999994D | 1.414213562373095D | 1.0D | 1.0D | NaN
--> 0.5D | 0.7071067811865476D | 0.25D | 1.4142135623730951D | 1.0D | 1.0D | NaN
--> 1.005D | 1.002496882788171D | 1.0100249999999997D | 2.006943497019005D | 1.0D | 1.0D | NaN
--> 1234567890123.455D | 1111111.1061111104D | 1.5241578753238795e+24D | Infinity | 1.0D | 1.0D | NaN
--> 1250.0D | 35.35533905932738D | 1562500.0D | Infinity | 1.0D | 1.0D | Infinity
--> 1e+300D | 1e+150D | Infinity | Infinity | 1.0D | 1.0D | Infinity
--> 2.5D | 1.5811388300841898D | 6.25D | 5.65685424949238D | 1.0D | 1.0D | NaN
--> 2.675D | 1.6355427233796125D | 7.155624999999999D | 6.386387090853198D | 1.0D | 1.0D | NaN
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> NaN | NaN | NaN | NaN | NaN | 1.0D | NaN
-- ansi: on
select min(r) >= 0 a, max(r) < 1 b, count(distinct r) c from (select rand() r from range(100));
--> a: boolean | b: boolean | c: bigint
--> true | true | 100
select count(distinct r) from (select random(7) r from range(100));
--> count(DISTINCT r): bigint
--> 100
select rand(id) from range(1);
--> error: SEED_EXPRESSION_IS_UNFOLDABLE
