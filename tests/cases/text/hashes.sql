create temp view v as select * from values (1, true, -3Y, 5L, 1.5F, -0.0D, 1.25, 12345678901234567890.123, 'Spark', date'2020-01-01', timestamp'2020-01-01 01:02:03'), (2, false, 0Y, -9223372036854775808L, float('NaN'), double('NaN'), -1.25, -0.128, '', date'1900-01-01', timestamp'1960-01-01 00:00:00'), (3, null, null, null, null, null, null, null, null, null, null), (-4, true, 1Y, 1L, -0.0F, 1e300D, 0, 0, 'é, and more than thirty-two bytes, so that there are several stripes of it é', null, null) t(i, b, y, l, f, x, d, w, s, day, ts);
select hash(i), hash(b), hash(y), hash(l), hash(f), hash(x), hash(d), hash(w), hash(s), hash(day), hash(ts), hash(binary(s)), hash(*) a, hash(null), hash(cast(ts as timestamp_ntz)) n, hash(interval 1 year, interval 2 days) v from v;
--> hash(i): int | hash(b): int | hash(y): int | hash(l): int | hash(f): int | hash(x): int | hash(d): int | hash(w): int | hash(s): int | hash(day): int | hash(ts): int | hash(s): int | a: int | hash(NULL): int | n: int | v: int
--> -1304961289 | -559580957 | -559580957 | -1712319331 | 933211791 | -359479591 | -1670924195 | -783713497 | -1516566558 | 42 | 42 | -1516566558 | 1942357037 | 42 | 42 | -466581107
--> -1823081949 | 42 | 42 | 42 | 42 | 42 | 42 | 42 | 42 | 42 | 42 | 42 | -1823081949 | 42 | 42 | -466581107
--> -559580957 | -559580957 | -1573329414 | 1607884268 | -221251528 | -1670924195 | 1910520950 | -434902821 | 228093765 | -725858435 | -752247412 | 228093765 | 2099384178 | 42 | -752247412 | -466581107
--> 1765031574 | 933211791 | 933211791 | -853646085 | -349261430 | -1281358385 | -550551638 | 775851899 | 142593372 | -28786220 | -1530488822 | 142593372 | 1689864723 | 42 | -1530488822 | -466581107
select xxhash64(i), xxhash64(b), xxhash64(y), xxhash64(l), xxhash64(f), xxhash64(x), xxhash64(d), xxhash64(w), xxhash64(s), xxhash64(day), xxhash64(ts), xxhash64(*) a, xxhash64(interval 1 year, interval 2 days) v from v;
--> xxhash64(i): bigint | xxhash64(b): bigint | xxhash64(y): bigint | xxhash64(l): bigint | xxhash64(f): bigint | xxhash64(x): bigint | xxhash64(d): bigint | xxhash64(w): bigint | xxhash64(s): bigint | xxhash64(day): bigint | xxhash64(ts): bigint | a: bigint | v: bigint
--> -6698625589789238999 | -6698625589789238999 | 1399955818750051488 | 6251837290343458373 | 6163473420726370430 | -5252525462095825812 | 2287599437899865974 | 1409737168217643118 | -4294468057691064905 | 2299834470729022467 | -7799924576320591647 | 2692900329577409616 | -814535887259024392
--> 2053458425405247222 | -6698625589789238999 | -6698625589789238999 | -7001672635703045582 | 3614696996920510707 | -6660537626403695510 | -5252525462095825812 | -8959994473701255385 | -2899491582348503202 | 42 | 42 | -6931340840398106245 | -814535887259024392
--> 6258084186791473711 | 42 | 42 | 42 | 42 | 42 | 42 | 42 | 42 | 42 | 42 | 6258084186791473711 | -814535887259024392
--> 8420071140774656230 | 3614696996920510707 | 3614696996920510707 | -8619748838626508300 | 2692338816207849720 | -3127944061524951246 | -7646224701292229936 | -7898411661632158123 | -7444071767201028348 | 87636426632586988 | -9221344757539345515 | 3698987797809716084 | -814535887259024392
select hash(n) a, xxhash64(n) b, hash(n.e, i) c, hash(array(), array(null), struct()) d from (select i, if(i = 2, null, struct(s, array(l, null, 7) e, array(struct(w, array(s, 'x')), null), sequence(0, i * 40))) n from v);
--> a: int | b: bigint | c: int | d: int
--> 1665449176 | -5583231580996076131 | -1072080367 | 42
--> 42 | 42 | 1765031574 | 42
--> 615593022 | -7382069757503913010 | 1669642324 | 42
--> 870956580 | 977144795233330187 | -2062112487 | 42
select sum(hash(repeat('aé', id))) a, bit_xor(xxhash64(repeat('abé', id), id)) b, hash(repeat('ab', 5000)) c, xxhash64(repeat('ab', 5000)) d from range(300);
--> a: bigint | b: bigint | c: int | d: bigint
--> 21125177874 | 7128988812083728083 | 1344548662 | -1024354339114512477
select hash(make_interval(1, int(id), 0, 3, 4)) a, xxhash64(make_interval(1, int(id), 0, 3, 4)) b from range(2);
--> a: int | b: bigint
--> 1627092126 | 5461262842304617549
--> 737514547 | 1597776968395524756
select hash(map(1, 2));
--> error: DATATYPE_MISMATCH.HASH_MAP_TYPE
select hash();
--> error: WRONG_NUM_ARGS.WITHOUT_SUGGESTION
