select s, sentences(s), sentences(s, 'en', 'US') as us from values ('Hi there! Good morning.'), ('It costs $5.50, i.e. 10% more. "Really?" she said (twice).  yes'), ('l''été co-op a_b 3rd 1,000.5. Привет, мир'), (''), ('...'), (null) t(s);
--> s: string | sentences(s, , ): array<array<string>> | us: array<array<string>>
--> "" | [] | []
--> "..." | [[]] | [[]]
--> "Hi there! Good morning." | [["Hi", "there"], ["Good", "morning"]] | [["Hi", "there"], ["Good", "morning"]]
--> "It costs $5.50, i.e. 10% more. \"Really?\" she said (twice).  yes" | [["It", "costs", "i.e", "10%", "more"], ["Really"], ["she", "said", "twice"], ["yes"]] | [["It", "costs", "i.e", "10%", "more"], ["Really"], ["she", "said", "twice"], ["yes"]]
--> "l'été co-op a_b 3rd 1,000.5. Привет, мир" | [["l'été", "co-op", "a_b", "3rd", "1,000.5"], ["Привет", "мир"]] | [["l'été", "co-op", "a_b", "3rd", "1,000.5"], ["Привет", "мир"]]
--> NULL | NULL | NULL
select format_string('%5s|%-5s|%.2s|%S|%b|%x|%08X|%o', s, s, s, s, s, i, i, b) as v from values ('é😀a', -1, -5L), ('ab', 255, 8L), ('', 0, 0L), (null, null, null) t(s, i, b);
--> v: string
--> "     |     |||true|0|00000000|0"
--> "   ab|ab   |ab|AB|true|ff|000000FF|10"
--> " null|null |nu|NULL|false|null|    NULL|null"
--> " é😀a|é😀a |é?|É😀A|true|ffffffff|FFFFFFFF|1777777777777777777773"
select format_string('%f|%10f|%.0f|%,.0f|%e|%.2e|%,12d|%,14.2f|%-,12d|%.2f', d, d, d, d, d, d, i, d, i, f) as v from values (2.5D, 1234567, 1.005F), (-1234.5678905D, -1234, -0.125F), (0.5D, 0, 0F), (-0.0000001D, 1, 1e20F), (1e30D, 12, 2.675F), (-0.4D, 1, 1F), (null, null, null) t(d, i, f);
--> v: string
--> "-0.000000| -0.000000|-0|-0|-1.000000e-07|-1.00e-07|           1|         -0.00|1           |100000002004087730000.00"
--> "-0.400000| -0.400000|-0|-0|-4.000000e-01|-4.00e-01|           1|         -0.40|1           |1.00"
--> "-1234.567891|-1234.567891|-1235|-1,235|-1.234568e+03|-1.23e+03|      -1,234|     -1,234.57|-1,234      |-0.13"
--> "0.500000|  0.500000|1|1|5.000000e-01|5.00e-01|           0|          0.50|0           |0.00"
--> "1000000000000000000000000000000.000000|1000000000000000000000000000000.000000|1000000000000000000000000000000|1,000,000,000,000,000,000,000,000,000,000|1.000000e+30|1.00e+30|          12|1,000,000,000,000,000,000,000,000,000,000.00|12          |2.67"
--> "2.500000|  2.500000|3|3|2.500000e+00|2.50e+00|   1,234,567|          2.50|1,234,567   |1.00"
--> "null|      null|||null|nu|        null|            nu|null        |nu"
