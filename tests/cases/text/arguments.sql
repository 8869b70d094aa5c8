-- ansi: both
select hex('1'), bin(13.3), chr(65.9), factorial('3'), sin('1'), ascii(12), initcap(true), sha2(string(id), '256'), regexp_replace(id + 100, 0, 1), split(20200101, 0), conv(id + 255, '10', 16), bit_get(5, '0') from range(1);
--> hex(1): string | bin(13.3): string | chr(65.9): string | factorial(3): bigint | SIN(1): double | ascii(12): int | initcap(true): string | sha2(id, 256): string | regexp_replace((id + 100), 0, 1, 1): string | split(20200101, 0, -1): array<string> | conv((id + 255), 10, 16): string | bit_get(5, 0): tinyint
--> "31" | "1101" | "A" | 6 | 0.8414709848078965D | 49 | "True" | "5feceb66ffc86f38d952786c6d696c79c2dbc239dd4e91b46729d73a27fb57e9" | "111" | ["2", "2", "", "1", "1"] | "FF" | 1
select hex(1.5);
--> hex(1.5): string
--> "1"
select to_char('1.5', '9.9');
--> to_char(1.5, 9.9): string
--> "1.5"
select format_number('1234.5', 1);
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select format_number(1234.5, 1L);
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
-- ansi: on
select id, u, v from (select id, uuid(7) u, uuid(-9000000000L) v from range(0, 40000, 1, 1)) where id % 19999 = 0;
--> id: bigint | u: string | v: string
--> 0 | "cee40aac-b68a-440d-b75a-41718652cb36" | "60ca9cce-0a98-4f59-ba2e-5847622d630a"
--> 19999 | "e48772cf-ee53-4213-8b75-ccee2a7e7196" | "d9c6fea9-9f89-489d-9bbb-5cbdeafe9fd5"
--> 39998 | "87dafde6-12ca-49d4-a9cd-c1c276d85bbc" | "d44b483e-9a23-4656-bfd2-5a91a99b1aab"
