create temp view v as select * from values (1, 1234567.891D, 1234.565, 'ab', 42L), (2, -0.005D, -0.004, '', -7L), (3, null, null, null, null), (4, 2.5D, 0.5, 'é😀x', 9223372036854775807L), (5, 1.005D, 0, 'z', 0L), (6, 1e22D, -12, 'z', 1000L) t(id, x, d, s, n);
select id, format_number(x, 2), format_number(x, 0) a, format_number(d, 2) b, format_number(n, 1) c, format_number(x, id - 2) d, format_number(float(x), 3) e, format_number(x, '#,##0.00') f, format_number(d, '#.##') g, format_number(d, '$000.0#') h, format_number(d, '0.0%') i, format_number(n, '') j, format_number(d, '#.00') k, format_number(d, 5) l, format_number(n, 0) m from v;
--> id: int | format_number(x, 2): string | a: string | b: string | c: string | d: string | e: string | f: string | g: string | h: string | i: string | j: string | k: string | l: string | m: string
--> 1 | "1,234,567.89" | "1,234,568" | "1,234.56" | "42.0" | NULL | "1,234,567.875" | "1,234,567.89" | "1234.56" | "$1234.56" | "123456.5%" | "42" | "1234.56" | "1,234.56500" | "42"
--> 2 | "-0.01" | "-0" | "-0.00" | "-7.0" | "-0" | "-0.005" | "-0.01" | "-0" | "-$000.0" | "-0.4%" | "-7" | "-.00" | "-0.00400" | "-7"
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | "2.50" | "2" | "0.50" | "9,223,372,036,854,775,807.0" | "2.50" | "2.500" | "2.50" | "0.5" | "$000.5" | "50.0%" | "9,223,372,036,854,775,807" | ".50" | "0.50000" | "9,223,372,036,854,775,807"
--> 5 | "1.00" | "1" | "0.00" | "0.0" | "1.005" | "1.005" | "1.00" | "0" | "$000.0" | "0.0%" | "0" | ".00" | "0.00000" | "0"
--> 6 | "10,000,000,000,000,000,000,000.00" | "10,000,000,000,000,000,000,000" | "-12.00" | "1,000.0" | "10,000,000,000,000,000,000,000.0000" | "9,999,999,778,196,308,000,000.000" | "10,000,000,000,000,000,000,000.00" | "-12" | "-$012.0" | "-1200.0%" | "1,000" | "-12.00" | "-12.00000" | "1,000"
select format_number(x, 2) from values (double('NaN')), (double('-inf')), (-0.0D) t(x);
--> format_number(x, 2): string
--> "-0.00"
--> "-∞"
--> "NaN"
select id, format_string('%s-%d %%', s, n), printf('%5s|%-5s|%S|%.1s', s, s, s, s) a, format_string('%05d|%,d|%+d|%6d|%-6d|%x|%(d', n, n, n, n, n, n, n) b, format_string('%.2f|%10.3f|%,.1f|%f|%08.2f|%.0f', x, x, x, x, x, x) c, format_string('%e|%.2E', x, x) d, format_string('%2$s %1$s %<s', x, d) e, format_string('%b %s %s%n', s, id > 2, date'2020-01-01') f, format_string('%X %o %c', -id, id, id + 64) g, format_string(concat('%0', id, 'd'), id) h from v;
--> id: int | format_string(%s-%d %%, s, n): string | a: string | b: string | c: string | d: string | e: string | f: string | g: string | h: string
--> 1 | "ab-42 %" | "   ab|ab   |AB|a" | "00042|42|+42|    42|42    |2a|42" | "1234567.89|1234567.891|1,234,567.9|1234567.891000|1234567.89|1234568" | "1.234568e+06|1.23E+06" | "1234.565 1234567.891 1234567.891" | "true false 18262\n" | "FFFFFFFF 1 A" | "1"
--> 2 | "--7 %" | "     |     ||" | "-0007|-7|-7|    -7|-7    |fffffffffffffff9|(7)" | "-0.01|    -0.005|-0.0|-0.005000|-0000.01|-0" | "-5.000000e-03|-5.00E-03" | "-0.004 -0.005 -0.005" | "true false 18262\n" | "FFFFFFFE 2 B" | "02"
--> 3 | "null-null %" | " null|null |NULL|n" | " null|null|null|  null|null  |null|null" | "nu|       nul|n|null|      nu|" | "null|NU" | "null null null" | "false true 18262\n" | "FFFFFFFD 3 C" | "003"
--> 4 | "é😀x-9223372036854775807 %" | " é😀x|é😀x |É😀X|é" | "9223372036854775807|9,223,372,036,854,775,807|+9223372036854775807|9223372036854775807|9223372036854775807|7fffffffffffffff|9223372036854775807" | "2.50|     2.500|2.5|2.500000|00002.50|3" | "2.500000e+00|2.50E+00" | "0.500 2.5 2.5" | "true true 18262\n" | "FFFFFFFC 4 D" | "0004"
--> 5 | "z-0 %" | "    z|z    |Z|z" | "00000|0|+0|     0|0     |0|0" | "1.01|     1.005|1.0|1.005000|00001.01|1" | "1.005000e+00|1.01E+00" | "0.000 1.005 1.005" | "true true 18262\n" | "FFFFFFFB 5 E" | "00005"
--> 6 | "z-1000 %" | "    z|z    |Z|z" | "01000|1,000|+1000|  1000|1000  |3e8|1000" | "10000000000000000000000.00|10000000000000000000000.000|10,000,000,000,000,000,000,000.0|10000000000000000000000.000000|10000000000000000000000.00|10000000000000000000000" | "1.000000e+22|1.00E+22" | "-12.000 1.0E22 1.0E22" | "true true 18262\n" | "FFFFFFFA 6 F" | "000006"
select format_string('%d', x) from v;
--> error: (no class)
select format_string('%.2f', d) from v;
--> error: (no class)
select format_string('%s %s', s) from v;
--> error: (no class)
select format_string('%0$s', s) from v;
--> error: INVALID_PARAMETER_VALUE.ZERO_INDEX
select try_to_number(s, '999'), try_to_number(s, '9,999.99') a, try_to_number(s, 'S$999.99') b, try_to_number(s, '000') c, try_to_number(s, '999MI') d, try_to_number(s, '999PR') e, try_to_number(s, 'S9G999D9') f, try_to_number(s, '99,999S') g from values ('454'), ('45'), ('1,234.5'), ('1234'), ('-$12.34'), ('$1'), ('12-'), ('<12>'), (' 12 '), ('+1.5'), (''), (null), ('12,454-'), ('.5'), ('5.'), ('1.234'), ('1 2'), (',123'), ('1,23'), ('0001') t(s);
--> try_to_number(s, 999): decimal(3,0) | a: decimal(6,2) | b: decimal(5,2) | c: decimal(3,0) | d: decimal(3,0) | e: decimal(3,0) | f: decimal(5,1) | g: decimal(5,0)
--> 12 | 12.00 | NULL | NULL | 12 | 12 | 12.0 | 12
--> 12 | 12.00 | NULL | NULL | 12 | 12 | 12.0 | 12
--> 45 | 45.00 | NULL | NULL | 45 | 45 | 45.0 | 45
--> 454 | 454.00 | NULL | 454 | 454 | 454 | 454.0 | 454
--> NULL | 0.50 | NULL | NULL | NULL | NULL | 0.5 | NULL
--> NULL | 123.00 | NULL | NULL | NULL | NULL | 123.0 | 123
--> NULL | 123.00 | NULL | NULL | NULL | NULL | 123.0 | 123
--> NULL | 1234.50 | NULL | NULL | NULL | NULL | 1234.5 | NULL
--> NULL | 5.00 | NULL | NULL | NULL | NULL | 5.0 | NULL
--> NULL | NULL | -12.34 | NULL | NULL | NULL | NULL | NULL
--> NULL | NULL | 1.00 | NULL | NULL | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL | -12 | NULL | NULL | -12
--> NULL | NULL | NULL | NULL | NULL | -12 | NULL | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | 1.5 | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | -12454
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select to_number('.5', '.99'), to_number('$', '9$') where false;
--> error: INVALID_FORMAT.CUR_MUST_BEFORE_DIGIT
select format_string('%g|%10.3g|%#x|% d|%-8b|%5%|%+.1e', x, x, n, n, s, x) a, format_string('%s %.3f', float(x), float(x)) b from v where id <> 6;
--> a: string | b: string
--> "-0.00500000|  -0.00500|0xfffffffffffffff9|-7|true    |    %|-5.0e-03" | "-0.005 -0.005"
--> "1.00500|      1.01|0x0| 0|true    |    %|+1.0e+00" | "1.005 1.005"
--> "1.23457e+06|  1.23e+06|0x2a| 42|true    |    %|+1.2e+06" | "1234567.9 1234567.875"
--> "2.50000|      2.50|0x7fffffffffffffff| 9223372036854775807|true    |    %|+2.5e+00" | "2.5 2.500"
--> "null|       nul|null|null|false   |    %|n" | "null nul"
select to_number('12x', '999');
--> error: INVALID_FORMAT.MISMATCH_INPUT
select to_number('1', '9S9');
--> error: INVALID_FORMAT.UNEXPECTED_TOKEN
select d, to_char(d, '9999.999'), to_varchar(d, '0,000.000') a, to_char(d, 'S$9,999.999') b, to_char(d, '9999.999MI') c, to_char(d, '9999.999PR') d, to_char(d, '99') e, to_char(d, '99.9S') f, to_char(d, 'MI99.999') g, to_char(d, '.999') h, to_char(d, '9,999') i, to_char(d, '90.000') j from v;
--> d: decimal(13,3) | to_char(d, 9999.999): string | a: string | b: string | c: string | d: string | e: string | f: string | g: string | h: string | i: string | j: string
--> -0.004 | "   0.004" | "0,000.004" | "-$    0.004" | "   0.004-" | "    <.004>" | "##" | "##.#-" | "  -.004" | ".004" | "# ###" | " 0.004"
--> -12.000 | "  12.000" | "0,012.000" | "-$   12.000" | "  12.000-" | "  <12.000>" | "12" | "12.0-" | "-12.000" | ".###" | "   12" | "12.000"
--> 0.000 | "   0.000" | "0,000.000" | "+$    0.000" | "   0.000 " | "   0.000  " | "  " | " 0.0+" | "  0.000" | ".000" | "     " | " 0.000"
--> 0.500 | "   0.500" | "0,000.500" | "+$    0.500" | "   0.500 " | "   0.500  " | "##" | " 0.5+" | "  0.500" | ".500" | "# ###" | " 0.500"
--> 1234.565 | "1234.565" | "1,234.565" | "+$1,234.565" | "1234.565 " | "1234.565  " | "##" | "##.#+" | " ##.###" | ".###" | "# ###" | "##.###"
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select to_char(date'2020-03-04', 'yyyy/MM'), to_char(timestamp'2020-03-04 05:06:07', 'HH:mm') a, to_char(x'6162', 'hex') b, to_char(x'6162', 'base64') c, to_char(x'6162', 'utf-8') d, to_char(12, '999') e, to_char(1.5D, '9.99') f;
--> date_format(DATE '2020-03-04', yyyy/MM): string | a: string | b: string | c: string | d: string | e: string | f: string
--> "2020/03" | "05:06" | "6162" | "YWI=" | "ab" | " 12" | "1.50"
