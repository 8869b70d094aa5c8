create temp view small as select cast(a as decimal(15,2)) a, cast(b as decimal(10,4)) b from values (1, 128), (-1, 128), (2, 3), (9999999999999.99, 999999.9999), (-7.25, 0.0002), (7.25, -2), (0, 1), (null, 1), (1, null) t(a, b);
create temp view wide as select cast(a as decimal(38,18)) a, cast(b as decimal(38,18)) b from values ('2', '3'), ('1234.56', '-789.01'), ('0.000000000000000005', '0.1'), ('99999999999999999999.999999999999999999', '0.999999999999999999'), ('-99999999999999999999.5', '12345678901.123456789012345678'), ('1.5', '0.000001'), (null, '1') t(a, b);
create temp view huge as select cast(a as decimal(38,0)) a, cast(b as decimal(38,38)) b from values ('99999999999999999999999999999999999999', '0.5') t(a, b);
-- ansi: both
select a + b, a - b, a * b, a / b, a % b, pmod(a, b), a div b, -a, abs(a) from small;
--> (a + b): decimal(18,4) | (a - b): decimal(18,4) | (a * b): decimal(26,6) | (a / b): decimal(30,13) | (a % b): decimal(10,4) | pmod(a, b): decimal(10,4) | (a div b): bigint | (- a): decimal(15,2) | abs(a): decimal(15,2)
--> -7.2498 | -7.2502 | -0.001450 | -36250.0000000000000 | 0.0000 | 0.0000 | -36250 | 7.25 | 7.25
--> 1.0000 | -1.0000 | 0.000000 | 0.0000000000000 | 0.0000 | 0.0000 | 0 | 0.00 | 0.00
--> 10000000999999.9899 | 9999998999999.9901 | 9999999998999990000.000001 | 10000000.0009999900001 | 999.9900 | 999.9900 | 10000000 | -9999999999999.99 | 9999999999999.99
--> 127.0000 | -129.0000 | -128.000000 | -0.0078125000000 | -1.0000 | 127.0000 | 0 | 1.00 | 1.00
--> 129.0000 | -127.0000 | 128.000000 | 0.0078125000000 | 1.0000 | 1.0000 | 0 | -1.00 | 1.00
--> 5.0000 | -1.0000 | 6.000000 | 0.6666666666667 | 2.0000 | 2.0000 | 0 | -2.00 | 2.00
--> 5.2500 | 9.2500 | -14.500000 | -3.6250000000000 | 1.2500 | 1.2500 | -3 | -7.25 | 7.25
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | -1.00 | 1.00
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select a + b, a - b, a * b, a / b, a % b, pmod(a, b), a div b from wide;
--> (a + b): decimal(38,17) | (a - b): decimal(38,17) | (a * b): decimal(38,6) | (a / b): decimal(38,6) | (a % b): decimal(38,18) | pmod(a, b): decimal(38,18) | (a div b): bigint
--> -99999999987654321098.37654321098765432 | -100000000012345678900.62345678901234568 | -1234567890112345678895061728349.438272 | -8100000072.972901 | -12011119127.611111199311111184 | 334559773.512345589701234494 | -8100000072
--> 0.10000000000000001 | -0.10000000000000000 | 0.000000 | 0.000000 | 0.000000000000000005 | 0.000000000000000005 | 0
--> 1.50000100000000000 | 1.49999900000000000 | 0.000002 | 1500000.000000 | 0.000000000000000000 | 0.000000000000000000 | 1500000
--> 100000000000000000001.00000000000000000 | 99999999999999999999.00000000000000000 | 99999999999999999900.000000 | 100000000000000000100.000000 | 0.000000000000000099 | 0.000000000000000099 | 7766279631452242020
--> 445.55000000000000000 | 2023.57000000000000000 | -974080.185600 | -1.564695 | 445.550000000000000000 | 445.550000000000000000 | -1
--> 5.00000000000000000 | -1.00000000000000000 | 6.000000 | 0.666667 | 2.000000000000000000 | 2.000000000000000000 | 0
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
select a * (1 - b) * (1 + b) a, a * 100 b, a / 7 c, a * 100L d, a * 10y e, a * (1 + 2) f, a * cast(2 as bigint) g, 100.00 * a / b h, a * 2d i, a + int(b) j, a * -5 k, a / 0.5 l, a * cast(2 as int) m from small;
--> a: decimal(38,9) | b: decimal(19,2) | c: decimal(19,6) | d: decimal(19,2) | e: decimal(19,2) | f: decimal(26,2) | g: decimal(36,2) | h: decimal(36,15) | i: double | j: decimal(16,2) | k: decimal(17,2) | l: decimal(20,6) | m: decimal(26,2)
--> -16.000000000 | 200.00 | 0.285714 | 200.00 | 20.00 | 6.00 | 4.00 | 66.666666666666667 | 4.0D | 5.00 | -10.00 | 4.000000 | 4.00
--> -16383.000000000 | 100.00 | 0.142857 | 100.00 | 10.00 | 3.00 | 2.00 | 0.781250000000000 | 2.0D | 129.00 | -5.00 | 2.000000 | 2.00
--> -21.750000000 | 725.00 | 1.035714 | 725.00 | 72.50 | 21.75 | 14.50 | -362.500000000000000 | 14.5D | 5.25 | -36.25 | 14.500000 | 14.50
--> -7.249999710 | -725.00 | -1.035714 | -725.00 | -72.50 | -21.75 | -14.50 | -3625000.000000000000000 | -14.5D | -7.25 | 36.25 | -14.500000 | -14.50
--> -9999999997989990000100002.010000000 | 999999999999999.00 | 1428571428571.427143 | 999999999999999.00 | 99999999999999.90 | 29999999999999.97 | 19999999999999.98 | 1000000000.099999000010000 | 19999999999999.98D | 10000000999998.99 | -49999999999999.95 | 19999999999999.980000 | 19999999999999.98
--> 0.000000000 | 0.00 | 0.000000 | 0.00 | 0.00 | 0.00 | 0.00 | 0.000000000000000 | 0.0D | 1.00 | 0.00 | 0.000000 | 0.00
--> 16383.000000000 | -100.00 | -0.142857 | -100.00 | -10.00 | -3.00 | -2.00 | -0.781250000000000 | -2.0D | 127.00 | 5.00 | -2.000000 | -2.00
--> NULL | 100.00 | 0.142857 | 100.00 | 10.00 | 3.00 | 2.00 | NULL | 2.0D | NULL | -5.00 | 2.000000 | 2.00
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select 1 / 3.0, 0.06 - 0.01, 1.5 * 1.5, 10 % 3.3, 1.0 / 128, 5.5 div 2, 0.1 * 0;
--> (1 / 3.0): decimal(8,6) | (0.06 - 0.01): decimal(3,2) | (1.5 * 1.5): decimal(5,2) | (10 % 3.3): decimal(2,1) | (1.0 / 128): decimal(7,6) | (5.5 div 2): bigint | (0.1 * 0): decimal(3,1)
--> 0.333333 | 0.05 | 2.25 | 0.1 | 0.007813 | 2 | 0.0
select b * b a, b / b b, b + b c, a % b d, b % a e, a * b f, b / a g, a - b h, a div 3 i from huge;
--> error: NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION
--> with ANSI off:
--> a: decimal(38,37) | b: decimal(38,6) | c: decimal(38,37) | d: decimal(38,38) | e: decimal(38,38) | f: decimal(38,6) | g: decimal(38,38) | h: decimal(38,6) | i: bigint
--> 0.2500000000000000000000000000000000000 | 1.000000 | 1.0000000000000000000000000000000000000 | 0.00000000000000000000000000000000000000 | 0.50000000000000000000000000000000000000 | NULL | 0.00000000000000000000000000000000000001 | NULL | -5919781507436292779
select a + a c from huge;
--> error: NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION
--> with ANSI off:
--> c: decimal(38,0)
--> NULL
select a * 10 c from huge;
--> error: NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION
--> with ANSI off:
--> c: decimal(38,0)
--> NULL
select a / b c from huge;
--> error: NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION
--> with ANSI off:
--> c: decimal(38,6)
--> NULL
select a / 0 c from small;
--> error: DIVIDE_BY_ZERO
--> with ANSI off:
--> c: decimal(19,6)
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
select a % 0.0 c from small;
--> error: REMAINDER_BY_ZERO
--> with ANSI off:
--> c: decimal(2,2)
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
select try_add(a, a) a, try_multiply(a, a) b, try_divide(a, 0) c, try_divide(a, b) d, try_mod(a, 0) e from huge;
--> a: decimal(38,0) | b: decimal(38,0) | c: decimal(38,6) | d: decimal(38,6) | e: decimal(1,0)
--> NULL | NULL | NULL | NULL | NULL
select a, a < 24 b, a = 7.250 c, a > 7.251 d, a in (1, 2.0, 7.25) e, a > b f, a < 1e30bd g from small;
--> a: decimal(15,2) | b: boolean | c: boolean | d: boolean | e: boolean | f: boolean | g: boolean
--> -1.00 | true | false | false | false | false | true
--> -7.25 | true | false | false | false | false | true
--> 0.00 | true | false | false | false | false | true
--> 1.00 | true | false | false | true | NULL | true
--> 1.00 | true | false | false | true | false | true
--> 2.00 | true | false | false | true | false | true
--> 7.25 | true | true | false | true | true | true
--> 9999999999999.99 | false | false | true | false | true | true
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
select a * b a, a / b b, a + b c, a % b d, b div a e from (select cast(a as decimal(18,0)) a, cast(b as decimal(18,18)) b from values ('999999999999999999', '0.999999999999999999'), ('-3', '0.000000000000000007') t(a, b));
--> a: decimal(37,18) | b: decimal(38,6) | c: decimal(37,18) | d: decimal(18,18) | e: bigint
--> -0.000000000000000021 | -428571428571428571.428571 | -2.999999999999999993 | -0.000000000000000003 | 0
--> 999999999999999998.000000000000000001 | 1000000000000000000.000000 | 999999999999999999.999999999999999999 | 0.000000000000000000 | 0
