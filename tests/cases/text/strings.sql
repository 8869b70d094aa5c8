create temp view v as select * from values (1, 'hello wORLD  o''neil-x', 2), (2, '', 0), (3, null, null), (4, 'éa.b.ç ßx ǆ', -1), (5, 'a,b,,Tymczak9', 300), (6, 'aaaa', -2) t(id, s, n);
select id, ascii(s), chr(n), char(n + 65), bit_length(s), octet_length(s), initcap(s), soundex(s), space(n % 5), quote(s), translate(s, 'aléa', '1Z'), translate(s, s, 'xy') t, mask(s), mask(s, 'Q', null, 'd', '*') m, mask(s, lowerChar => 'q') k from v;
--> id: int | ascii(s): int | chr(n): string | char((n + 65)): string | bit_length(s): int | octet_length(s): int | initcap(s): string | soundex(s): string | space((n % 5)): string | quote(s): string | translate(s, aléa, 1Z): string | t: string | mask(s, X, x, n, NULL): string | m: string | k: string
--> 1 | 104 | "\u0002" | "C" | 168 | 21 | "Hello World  O'neil-x" | "H464" | "  " | "'hello wORLD  o\\'neil-x'" | "heZZo wORLD  o'neiZ-x" | "xyy" | "xxxxx xXXXX  x'xxxx-x" | "hello*wQQQQ**o*neil*x" | "qqqqq qXXXX  q'qqqq-q"
--> 2 | 0 | "\u0000" | "A" | 0 | 0 | "" | "" | "" | "''" | "" | "" | "" | "" | ""
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | 233 | "" | "@" | 120 | 15 | "Éa.b.ç Ssx ǅ" | "éa.b.ç ßx ǆ" | "" | "'éa.b.ç ßx ǆ'" | "1.b.ç ßx ǆ" | "xy" | "xx.x.x xx x" | "éa*b*ç*ßx*ǆ" | "qq.q.q qq q"
--> 5 | 97 | "," | "m" | 104 | 13 | "A,b,,tymczak9" | "A135" | "" | "'a,b,,Tymczak9'" | "1,b,,Tymcz1k9" | "xyyyx" | "x,x,,Xxxxxxxn" | "a*b**Qymczakd" | "q,q,,Xqqqqqqn"
--> 6 | 97 | "" | "?" | 32 | 4 | "Aaaa" | "A000" | "" | "'aaaa'" | "1111" | "xxxx" | "xxxx" | "aaaa" | "qqqq"
select id, substring_index(s, '.', n), substring_index(s, 'aa', n) a, substring_index(s, ',', 2) b, substring_index(s, '', 1) c, substring_index(s, ',', -2) d, split_part(s, ',', 2), split_part(s, '.', -1) e, split_part(s, '', 1) f, split_part(s, ',', 9) g, split_part(s, null, 1) h, find_in_set('b', s), find_in_set('', s) i, find_in_set('a,b', s) j, levenshtein(s, 'ea.b'), levenshtein(s, 'aaa', n) k, overlay(s placing '_' from 2), overlay(s, 'xy', n, 0) l, overlay(s, 'xy', 3, n) m, overlay(binary(s), x'00', 2) o from v;
--> id: int | substring_index(s, ., n): string | a: string | b: string | c: string | d: string | split_part(s, ,, 2): string | e: string | f: string | g: string | h: string | find_in_set(b, s): int | i: int | j: int | levenshtein(s, ea.b): int | k: int | overlay(s, _, 2, -1): string | l: string | m: string | o: binary
--> 1 | "hello wORLD  o'neil-x" | "hello wORLD  o'neil-x" | "hello wORLD  o'neil-x" | "" | "hello wORLD  o'neil-x" | "" | "hello wORLD  o'neil-x" | "hello wORLD  o'neil-x" | "" | NULL | 0 | 0 | 0 | 20 | -1 | "h_llo wORLD  o'neil-x" | "hxyello wORLD  o'neil-x" | "hexyo wORLD  o'neil-x" | x'68006c6c6f20774f524c4420206f276e65696c2d78'
--> 2 | "" | "" | "" | "" | "" | "" | "" | "" | "" | NULL | 0 | 1 | 0 | 4 | -1 | "_" | "xy" | "xy" | x'00'
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | "ç ßx ǆ" | "éa.b.ç ßx ǆ" | "éa.b.ç ßx ǆ" | "" | "éa.b.ç ßx ǆ" | "" | "ç ßx ǆ" | "éa.b.ç ßx ǆ" | "" | NULL | 0 | 0 | 0 | 8 | -1 | "é_.b.ç ßx ǆ" | "xyǆ" | "éaxy.ç ßx ǆ" | x'c300612e622ec3a720c39f7820c786'
--> 5 | "a,b,,Tymczak9" | "a,b,,Tymczak9" | "a,b" | "" | ",Tymczak9" | "b" | "a,b,,Tymczak9" | "a,b,,Tymczak9" | "" | NULL | 2 | 3 | 0 | 12 | 11 | "a_b,,Tymczak9" | "a,b,,Tymczak9xy" | "a,xy" | x'6100622c2c54796d637a616b39'
--> 6 | "aaaa" | "a" | "aaaa" | "" | "aaaa" | "" | "aaaa" | "aaaa" | "" | NULL | 0 | 0 | 0 | 3 | -1 | "a_aa" | "xyaa" | "aaxy" | x'61006161'
select lpad(binary(s), n % 7, x'0102') a, rpad(binary(s), 6, x'0102') b, lpad(binary(s), 5), rpad(binary(s), 5, x'') c, lpad(binary(s), 5, 'x') d from v where id <> 4;
--> a: binary | b: binary | lpad(s, 5, X'00'): binary | c: binary | d: string
--> NULL | NULL | NULL | NULL | NULL
--> x'' | x'010201020102' | x'0000000000' | x'' | "xxxxx"
--> x'' | x'616161610102' | x'0061616161' | x'61616161' | "xaaaa"
--> x'612c622c2c54' | x'612c622c2c54' | x'612c622c2c' | x'612c622c2c' | "a,b,,"
--> x'6865' | x'68656c6c6f20' | x'68656c6c6f' | x'68656c6c6f' | "hello"
select soundex(s), luhn_check(s), initcap(s) from values ('Ashcraft'), ('Pfister'), ('honeyman'), ('a-b b'), ('79927398713'), ('79927398714'), (''), ('0'), ('Lee') t(s);
--> soundex(s): string | luhn_check(s): boolean | initcap(s): string
--> "" | false | ""
--> "0" | true | "0"
--> "79927398713" | true | "79927398713"
--> "79927398714" | false | "79927398714"
--> "A110" | false | "A-b B"
--> "A261" | false | "Ashcraft"
--> "H555" | false | "Honeyman"
--> "L000" | false | "Lee"
--> "P236" | false | "Pfister"
select split_part(s, ',', n) from v;
--> error: INVALID_INDEX_OF_ZERO
select mask(s, 'ab') from v;
--> error: DATATYPE_MISMATCH.INPUT_SIZE_NOT_ONE
-- ansi: both
select elt(id % 2 + 1, s, id), elt(n, 'a', 'b') from v where n is null or n = 2;
--> elt(((id % 2) + 1), s, id): string | elt(n, a, b): string
--> "1" | "b"
--> "3" | NULL
select elt(n, 'a', 'b') from v;
--> error: INVALID_ARRAY_INDEX
--> with ANSI off:
--> elt(n, a, b): string
--> "b"
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
-- ansi: on
select id, base64(s), base64(repeat(s, 9)) a, base64(repeat('a', 57)) b, unbase64(base64(repeat(s, 9))) c, hex(s), hex(n), hex(binary(s)) d, unhex(hex(n)), unhex(s) e, bin(n), md5(s), sha(s), sha1(s), sha2(s, 256), sha2(s, 0) f, sha2(s, 224) g, sha2(s, 384) h, sha2(s, 512) i, sha2(s, n) j, crc32(s) from v;
--> id: int | base64(s): string | a: string | b: string | c: binary | hex(s): string | hex(n): string | d: string | unhex(hex(n)): binary | e: binary | bin(n): string | md5(s): string | sha(s): string | sha1(s): string | sha2(s, 256): string | f: string | g: string | h: string | i: string | j: string | crc32(s): bigint
--> 1 | "aGVsbG8gd09STEQgIG8nbmVpbC14" | "aGVsbG8gd09STEQgIG8nbmVpbC14aGVsbG8gd09STEQgIG8nbmVpbC14aGVsbG8gd09STEQgIG8n\r\nbmVpbC14aGVsbG8gd09STEQgIG8nbmVpbC14aGVsbG8gd09STEQgIG8nbmVpbC14aGVsbG8gd09S\r\nTEQgIG8nbmVpbC14aGVsbG8gd09STEQgIG8nbmVpbC14aGVsbG8gd09STEQgIG8nbmVpbC14aGVs\r\nbG8gd09STEQgIG8nbmVpbC14" | "YWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFh" | x'68656c6c6f20774f524c4420206f276e65696c2d7868656c6c6f20774f524c4420206f276e65696c2d7868656c6c6f20774f524c4420206f276e65696c2d7868656c6c6f20774f524c4420206f276e65696c2d7868656c6c6f20774f524c4420206f276e65696c2d7868656c6c6f20774f524c4420206f276e65696c2d7868656c6c6f20774f524c4420206f276e65696c2d7868656c6c6f20774f524c4420206f276e65696c2d7868656c6c6f20774f524c4420206f276e65696c2d78' | "68656C6C6F20774F524C4420206F276E65696C2D78" | "2" | "68656C6C6F20774F524C4420206F276E65696C2D78" | x'02' | NULL | "10" | "74ce4b0948e749f37c8026de4b88b6ec" | "c42ebace759d8fd2470a69000462afba2287b0ef" | "c42ebace759d8fd2470a69000462afba2287b0ef" | "09626aa9346f6be6932a91a100617c7109b5f0b0faf4700fec302711bd4eef81" | "09626aa9346f6be6932a91a100617c7109b5f0b0faf4700fec302711bd4eef81" | "da4e50aa24629b81d5498fcf573b2f384ea316f50653fc130c19946c" | "153fd27fa48d8245ee51ef6fd092e3fbbddb1bbd9338260fc4e041995e6a16db7a45afefcb978d30fe14e8f399448090" | "bd1a72cdef367719e2cfb72b54641ff613d80840afa826c1e57e4d8a9abaddeeea771faffd77eb026356bb745cc5e78a58472adb41be48daac2ee838602fd31e" | NULL | 3043405739
--> 2 | "" | "" | "YWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFh" | x'' | "" | "0" | "" | x'00' | x'' | "0" | "d41d8cd98f00b204e9800998ecf8427e" | "da39a3ee5e6b4b0d3255bfef95601890afd80709" | "da39a3ee5e6b4b0d3255bfef95601890afd80709" | "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855" | "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855" | "d14a028c2a3a2bc9476102bb288234c415a2b01f828ea62ac5b3e42f" | "38b060a751ac96384cd9327eb1b1e36a21fdb71114be07434c0cc7bf63f6e1da274edebfe76f65fbd51ad2f14898b95b" | "cf83e1357eefb8bdf1542850d66d8007d620e4050b5715dc83f4a921d36ce9ce47d0d13c5d85f2b0ff8318d2877eec2f63b931bd47417a81a538327af927da3e" | "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855" | 0
--> 3 | NULL | NULL | "YWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFh" | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | "w6lhLmIuw6cgw594IMeG" | "w6lhLmIuw6cgw594IMeGw6lhLmIuw6cgw594IMeGw6lhLmIuw6cgw594IMeGw6lhLmIuw6cgw594\r\nIMeGw6lhLmIuw6cgw594IMeGw6lhLmIuw6cgw594IMeGw6lhLmIuw6cgw594IMeGw6lhLmIuw6cg\r\nw594IMeGw6lhLmIuw6cgw594IMeG" | "YWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFh" | x'c3a9612e622ec3a720c39f7820c786c3a9612e622ec3a720c39f7820c786c3a9612e622ec3a720c39f7820c786c3a9612e622ec3a720c39f7820c786c3a9612e622ec3a720c39f7820c786c3a9612e622ec3a720c39f7820c786c3a9612e622ec3a720c39f7820c786c3a9612e622ec3a720c39f7820c786c3a9612e622ec3a720c39f7820c786' | "C3A9612E622EC3A720C39F7820C786" | "FFFFFFFFFFFFFFFF" | "C3A9612E622EC3A720C39F7820C786" | x'ffffffffffffffff' | NULL | "1111111111111111111111111111111111111111111111111111111111111111" | "75aec9c8d09fb5115ea85ef47c42e112" | "52d54114b315ddc080f06715bc2cb0e1e1cae16a" | "52d54114b315ddc080f06715bc2cb0e1e1cae16a" | "74435c6f9a253e4a8477ac3c422a0bb6865a2652a90173c13f80d389dd91725a" | "74435c6f9a253e4a8477ac3c422a0bb6865a2652a90173c13f80d389dd91725a" | "ef70c350afac14a458468ed291bd0f35f0b7b6f62bf07218335b3277" | "a3e33852e07093d45392a19b678f7a63fe0efc2f094a8b7bc22722102c69b91393b1700bfc9d04afdb243f1d7b023b37" | "ca11d6f6edc3011df70528de4f9f9240413d83a4683c276a00618328bde6cb76e36a781ff4202c5edec54cc539e7fed71150f01447017bc257a914351a5d5c4f" | NULL | 3844669653
--> 5 | "YSxiLCxUeW1jemFrOQ==" | "YSxiLCxUeW1jemFrOWEsYiwsVHltY3phazlhLGIsLFR5bWN6YWs5YSxiLCxUeW1jemFrOWEsYiws\r\nVHltY3phazlhLGIsLFR5bWN6YWs5YSxiLCxUeW1jemFrOWEsYiwsVHltY3phazlhLGIsLFR5bWN6\r\nYWs5" | "YWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFh" | x'612c622c2c54796d637a616b39612c622c2c54796d637a616b39612c622c2c54796d637a616b39612c622c2c54796d637a616b39612c622c2c54796d637a616b39612c622c2c54796d637a616b39612c622c2c54796d637a616b39612c622c2c54796d637a616b39612c622c2c54796d637a616b39' | "612C622C2C54796D637A616B39" | "12C" | "612C622C2C54796D637A616B39" | x'012c' | NULL | "100101100" | "fa2c7078134ad96067342119db3ce49b" | "9d12fc424bb3f94908365d3a2bb0cd2ee9ca72f2" | "9d12fc424bb3f94908365d3a2bb0cd2ee9ca72f2" | "bb8a842a2eb7da850c921f89acb54aef1b4253597fa4394df43d81990c4de88b" | "bb8a842a2eb7da850c921f89acb54aef1b4253597fa4394df43d81990c4de88b" | "15ea3c7c2375aa8a6b42f178ee9520d3c82a8b7856e6a8b1ff728080" | "67a0aae75af8419e8b52ee6d9692745d7ce1042e540117449947ddd86497a75bacfcd8bcffe47d7e399dc89acd6c4c6e" | "6cda8e55355be6ceb200d4068a18f834591cd3b73d8b4e215c7504f539a59defd3cbe6202eab557b552af5d1da361eb530afb4bdd482bec796a79e2aede5230a" | NULL | 2932460646
--> 6 | "YWFhYQ==" | "YWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFh" | "YWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFh" | x'616161616161616161616161616161616161616161616161616161616161616161616161' | "61616161" | "FFFFFFFFFFFFFFFE" | "61616161" | x'fffffffffffffffe' | x'aaaa' | "1111111111111111111111111111111111111111111111111111111111111110" | "74b87337454200d4d33f80c4663dc5e5" | "70c881d4a26984ddce795f6f71817c9cf4480e79" | "70c881d4a26984ddce795f6f71817c9cf4480e79" | "61be55a8e2f6b4e172338bddf184d6dbee29c98853e0a0485ecee7f27b9af0b4" | "61be55a8e2f6b4e172338bddf184d6dbee29c98853e0a0485ecee7f27b9af0b4" | "fb56e0a07d1d4ba4a73d42a07d671f65f96513dc12f9d25f2b5ee86e" | "4b69139e4209cab2c0a7130083b4a76b7c9f6f9c57e00b72aa9cf7a127f2499672b5402b3a4937fab5f02ee97e24f677" | "1b86355f13a7f0b90c8b6053c0254399994dfbb3843e08d603e292ca13b8f672ed5e58791c10f3e36daec9699cc2fbdc88b4fe116efa7fce016938b787043818" | NULL | 2912478533
select unbase64(s), try_to_binary(s, 'base64'), try_to_binary(s), try_to_binary(s, 'utf-8') a, to_binary(s, 'UTF8') from values ('YQ'), ('YQ=='), ('Y W\nJj'), ('Y*Q'), ('abc'), (''), (null) t(s);
--> unbase64(s): binary | try_to_binary(s, base64): binary | try_to_binary(s): binary | a: binary | to_binary(s, UTF8): binary
--> NULL | NULL | NULL | NULL | NULL
--> x'' | x'' | x'' | x'' | x''
--> x'61' | NULL | NULL | x'592a51' | x'592a51'
--> x'61' | x'61' | NULL | x'5951' | x'5951'
--> x'61' | x'61' | NULL | x'59513d3d' | x'59513d3d'
--> x'616263' | x'616263' | NULL | x'5920570a4a6a' | x'5920570a4a6a'
--> x'69b7' | x'69b7' | x'0abc' | x'616263' | x'616263'
select to_binary(s) from v;
--> error: CONVERSION_INVALID_INPUT
select unbase64('a');
--> error: (no class)
select id, encode(s, 'utf-8'), encode(s, 'UTF-16') a, encode(s, 'UTF-16LE') b, encode(s, 'utf-32') c, decode(encode(s, 'UTF-16'), 'UTF-16') d, decode(binary(s), 'ISO-8859-1') e, decode(binary(s), 'UTF-8'), decode(n, 2, 'two', null, 'none', 'other'), decode(n, 0, 'zero') f, is_valid_utf8(s), make_valid_utf8(s), validate_utf8(s), try_validate_utf8(s) from v;
--> id: int | encode(s, utf-8): binary | a: binary | b: binary | c: binary | d: string | e: string | decode(s, UTF-8): string | decode(n, 2, two, NULL, none, other): string | f: string | is_valid_utf8(s): boolean | make_valid_utf8(s): string | validate_utf8(s): string | try_validate_utf8(s): string
--> 1 | x'68656c6c6f20774f524c4420206f276e65696c2d78' | x'feff00680065006c006c006f00200077004f0052004c004400200020006f0027006e00650069006c002d0078' | x'680065006c006c006f00200077004f0052004c004400200020006f0027006e00650069006c002d007800' | x'00000068000000650000006c0000006c0000006f00000020000000770000004f000000520000004c0000004400000020000000200000006f000000270000006e00000065000000690000006c0000002d00000078' | "hello wORLD  o'neil-x" | "hello wORLD  o'neil-x" | "hello wORLD  o'neil-x" | "two" | NULL | true | "hello wORLD  o'neil-x" | "hello wORLD  o'neil-x" | "hello wORLD  o'neil-x"
--> 2 | x'' | x'' | x'' | x'' | "" | "" | "" | "other" | "zero" | true | "" | "" | ""
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | "none" | NULL | NULL | NULL | NULL | NULL
--> 4 | x'c3a9612e622ec3a720c39f7820c786' | x'feff00e90061002e0062002e00e7002000df0078002001c6' | x'e90061002e0062002e00e7002000df0078002000c601' | x'000000e9000000610000002e000000620000002e000000e700000020000000df0000007800000020000001c6' | "éa.b.ç ßx ǆ" | "Ã©a.b.Ã§ Ã\u009fx Ç\u0086" | "éa.b.ç ßx ǆ" | "other" | NULL | true | "éa.b.ç ßx ǆ" | "éa.b.ç ßx ǆ" | "éa.b.ç ßx ǆ"
--> 5 | x'612c622c2c54796d637a616b39' | x'feff0061002c0062002c002c00540079006d0063007a0061006b0039' | x'61002c0062002c002c00540079006d0063007a0061006b003900' | x'000000610000002c000000620000002c0000002c00000054000000790000006d000000630000007a000000610000006b00000039' | "a,b,,Tymczak9" | "a,b,,Tymczak9" | "a,b,,Tymczak9" | "other" | NULL | true | "a,b,,Tymczak9" | "a,b,,Tymczak9" | "a,b,,Tymczak9"
--> 6 | x'61616161' | x'feff0061006100610061' | x'6100610061006100' | x'00000061000000610000006100000061' | "aaaa" | "aaaa" | "aaaa" | "other" | NULL | true | "aaaa" | "aaaa" | "aaaa"
select is_valid_utf8(b), make_valid_utf8(b), try_validate_utf8(b) from values (x'61ff62'), (x'c3a9'), (null) t(b);
--> is_valid_utf8(b): boolean | make_valid_utf8(b): string | try_validate_utf8(b): string
--> NULL | NULL | NULL
--> false | "a�b" | NULL
--> true | "é" | "é"
select validate_utf8(x'ff');
--> error: INVALID_UTF8_STRING
select encode(s, 'US-ASCII') from v;
--> error: MALFORMED_CHARACTER_CODING
select encode(s, 'cp1252') from v;
--> error: INVALID_PARAMETER_VALUE.CHARSET
select decode(x'ff', 'UTF-8');
--> error: MALFORMED_CHARACTER_CODING
select conv(s, 10, 2), conv(s, 16, -10) a, conv(s, 36, 16) b, conv(s, 2, 10) c, conv(s, 1, 10) d, conv(s, 10, -16) e from values ('100'), ('-10'), (' ff '), ('12z3'), (''), ('-'), (null), ('-0') t(s);
--> conv(s, 10, 2): string | a: string | b: string | c: string | d: string | e: string
--> "0" | "-0" | "0" | "0" | NULL | "-0"
--> "0" | "-0" | "0" | "0" | NULL | "-0"
--> "0" | "255" | "22B" | "0" | NULL | "0"
--> "1100" | "18" | "C54F" | "1" | NULL | "C"
--> "1100100" | "256" | "510" | "4" | NULL | "64"
--> "1111111111111111111111111111111111111111111111111111111111110110" | "-16" | "FFFFFFFFFFFFFFDC" | "18446744073709551614" | NULL | "-A"
--> NULL | NULL | NULL | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL
-- ansi: both
select conv(s, 16, 10), conv(s, 16, -10) a from values ('ffffffffffffffff'), ('8000000000000000'), ('-8000000000000001') t(s);
--> conv(s, 16, 10): string | a: string
--> "18446744073709551615" | "-1"
--> "18446744073709551615" | "-9223372036854775807"
--> "9223372036854775808" | "-9223372036854775808"
select conv('1ffffffffffffffff', 16, 10);
--> error: ARITHMETIC_OVERFLOW
--> with ANSI off:
--> conv(1ffffffffffffffff, 16, 10): string
--> "18446744073709551615"
-- ansi: on
select url_encode(s), url_decode(url_encode(s)) a, try_url_decode(s) from values ('a b+c~*_-.é/'), ('%41+%zz'), ('%e9%C3%A9'), ('%4'), (null) t(s);
--> url_encode(s): string | a: string | try_url_decode(s): string
--> "%254" | "%4" | NULL
--> "%2541%2B%25zz" | "%41+%zz" | NULL
--> "%25e9%25C3%25A9" | "%e9%C3%A9" | "�é"
--> "a+b%2Bc%7E*_-.%C3%A9%2F" | "a b+c~*_-.é/" | "a b c~*_-.é/"
--> NULL | NULL | NULL
select url_decode('%');
--> error: CANNOT_DECODE_URL
create temp view u as select * from values ('https://me:pw@spark.apache.org:8080/a/b%20c?x=1&yy=a+b&y=&x=2#top'), ('http://my_host/p'), ('mailto:a@b.c'), ('/only/path?x=3'), ('http://[::1]:80'), ('http://1.2.3.4?#'), ('file:///tmp/é'), (''), (null), ('www.a.com/b'), ('http://1.2.3.400/') t(s);
select parse_url(s, 'HOST'), parse_url(s, 'PATH') a, parse_url(s, 'QUERY') b, parse_url(s, 'REF') c, parse_url(s, 'PROTOCOL') d, parse_url(s, 'FILE') e, parse_url(s, 'AUTHORITY') f, parse_url(s, 'USERINFO') g, parse_url(s, 'QUERY', 'x') h, parse_url(s, 'QUERY', 'y') i, parse_url(s, 'host') j, parse_url(s, 'HOST', 'x') k from u;
--> parse_url(s, HOST): string | a: string | b: string | c: string | d: string | e: string | f: string | g: string | h: string | i: string | j: string | k: string
--> "1.2.3.4" | "" | "" | "" | "http" | "?" | "1.2.3.4" | NULL | NULL | NULL | NULL | NULL
--> "[::1]" | "" | NULL | NULL | "http" | "" | "[::1]:80" | NULL | NULL | NULL | NULL | NULL
--> "spark.apache.org" | "/a/b%20c" | "x=1&yy=a+b&y=&x=2" | "top" | "https" | "/a/b%20c?x=1&yy=a+b&y=&x=2" | "me:pw@spark.apache.org:8080" | "me:pw" | "1" | "" | NULL | NULL
--> NULL | "" | NULL | NULL | NULL | "" | NULL | NULL | NULL | NULL | NULL | NULL
--> NULL | "/" | NULL | NULL | "http" | "/" | "1.2.3.400" | NULL | NULL | NULL | NULL | NULL
--> NULL | "/only/path" | "x=3" | NULL | NULL | "/only/path?x=3" | NULL | NULL | "3" | NULL | NULL | NULL
--> NULL | "/p" | NULL | NULL | "http" | "/p" | "my_host" | NULL | NULL | NULL | NULL | NULL
--> NULL | "/tmp/é" | NULL | NULL | "file" | "/tmp/é" | NULL | NULL | NULL | NULL | NULL | NULL
--> NULL | "www.a.com/b" | NULL | NULL | NULL | "www.a.com/b" | NULL | NULL | NULL | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL | "mailto" | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
select try_parse_url(s, p) from values ('http://a.b/c d', 'HOST'), ('http://a.b/%zz', 'HOST'), ('http://', 'PATH'), ('a:', 'PROTOCOL'), ('1a:b', 'PATH'), ('http://a.b/?q=[1]', 'QUERY'), ('http://a.b/?q=a|b', 'HOST'), ('http://a.b/?q=50%', 'HOST'), ('http://a.b', 'HOST') t(s, p);
--> try_parse_url(s, p): string
--> "a.b"
--> "q=[1]"
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
--> NULL
-- ansi: both
select parse_url('http://a b', 'HOST');
--> error: INVALID_URL
--> with ANSI off:
--> parse_url(http://a b, HOST): string
--> NULL
-- ansi: on
select initcap(s), mask(s), soundex(s), levenshtein(s, '😀a'), translate(s, '😀', 'ab') from values ('ǆa ßb ﬁn ΟΔΟΣ ŉ İİ'), ('a\tb_c 1d'), ('😀é٣') t(s);
--> initcap(s): string | mask(s, X, x, n, NULL): string | soundex(s): string | levenshtein(s, 😀a): int | translate(s, 😀, ab): string
--> "A\tb_c 1d" | "x\tx_x nx" | "A123" | 8 | "a\tb_c 1d"
--> "ǅa Ssb Fin Οδος ʼN İi̇" | "xx xx xx XXXX x XX" | "ǆa ßb ﬁn ΟΔΟΣ ŉ İİ" | 17 | "ǆa ßb ﬁn ΟΔΟΣ ŉ İİ"
--> "😀é٣" | "😀xn" | "😀é٣" | 2 | "aé٣"
select try_to_binary(s, 'base64') from values ('YQ='), ('YQ==YQ=='), ('YR=='), ('='), ('YWJj='), ('YWI') t(s);
--> try_to_binary(s, base64): binary
--> NULL
--> NULL
--> NULL
--> NULL
--> x'61'
--> x'6162'
select unbase64('YR=='), unbase64('Y'  || 'Q== ') a, unbase64('YWJj-_') c;
--> unbase64(YR==): binary | a: binary | c: binary
--> x'61' | x'61' | x'616263'
select to_binary('a', 'octal');
--> error: DATATYPE_MISMATCH.INVALID_ARG_VALUE
select try_to_binary('a', 'octal'), to_binary('a', null), hex(1.5), bin('12'), sha2(null, 256), base64(null), chr('65');
--> try_to_binary(a, octal): binary | to_binary(a, NULL): binary | hex(1.5): string | bin(12): string | sha2(NULL, 256): string | base64(NULL): string | chr(65): string
--> NULL | NULL | "1" | "1100" | NULL | NULL | "A"
select md5(1);
--> error: DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
select listagg(b, x'00') within group (order by b desc) a, listagg(distinct b) within group (order by b) c from values (x'01'), (x'ff02'), (null), (x'01') t(b);
--> a: binary | c: binary
--> x'ff0200010001' | x'01ff02'
select parse_url(s, 'HOST') a, parse_url(s, 'PATH') b, parse_url(s, 'AUTHORITY') c from values ('http://a.1b/'), ('http://a-.b'), ('http://a.b:x/'), ('//a.b.'), ('http://é.fr/'), ('s3a://b/k=1/a:b'), ('jdbc:mysql://h/d'), ('a/b:c'), ('http://u@v@h/'), ('?q') t(s);
--> a: string | b: string | c: string
--> "a.b." | "" | "a.b."
--> "b" | "/k=1/a:b" | "b"
--> NULL | "" | "a-.b"
--> NULL | "" | NULL
--> NULL | "/" | "a.1b"
--> NULL | "/" | "a.b:x"
--> NULL | "/" | "u@v@h"
--> NULL | "/" | "é.fr"
--> NULL | "a/b:c" | NULL
--> NULL | NULL | NULL
