create temp view v as select * from values ('Spark', '0123456789abcdef'), ('', '0123456789abcdef01234567'), (null, '0123456789abcdef') t(s, k);
select aes_encrypt(s, k, 'ECB'), aes_encrypt(s, k, 'cbc', 'PKCS', unhex(repeat('01', 16))) a, aes_encrypt(s, k, 'GCM', 'DEFAULT', unhex(repeat('01', 12)), 'more') b, aes_decrypt(aes_encrypt(s, k), k), aes_decrypt(aes_encrypt(s, k, 'CBC'), k, 'CBC') c, try_aes_decrypt(aes_encrypt(s, k, 'ECB'), k) d, try_aes_decrypt(x'00', k, 'ECB') from v;
--> aes_encrypt(s, k, ECB, DEFAULT, , ): binary | a: binary | b: binary | aes_decrypt(aes_encrypt(s, k, GCM, DEFAULT, , ), k, GCM, DEFAULT, ): binary | c: binary | d: binary | try_aes_decrypt(X'00', k, ECB, DEFAULT, ): binary
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> x'0c6753b5ae0c25080ab6d0e32e318d32' | x'010101010101010101010101010101012396ac2be8e5e4576ab18a817fa24dcf' | x'010101010101010101010101274a817966e78b314329b422a0a8c8dc' | x'' | x'' | NULL | NULL
--> x'a98ee8a857f87666df83c9f27579fd39' | x'0101010101010101010101010101010138089e06d7382191b84a2666b72464a0' | x'01010101010101010101010160386d90c09addd063bab71b2ba6263b8032b4b777' | x'537061726b' | x'537061726b' | NULL | NULL
select aes_encrypt(s, 'short') from v;
--> error: INVALID_PARAMETER_VALUE.AES_KEY_LENGTH
select aes_encrypt(s, k, 'CTR') from v;
--> error: UNSUPPORTED_FEATURE.AES_MODE
select aes_encrypt(s, k, 'GCM', 'NONE', x'01') from v;
--> error: INVALID_PARAMETER_VALUE.AES_IV_LENGTH
select aes_encrypt(s, k, 'ECB', 'PKCS', x'01') from v;
--> error: UNSUPPORTED_FEATURE.AES_MODE_IV
select aes_encrypt(s, k, 'CBC', 'PKCS', x'', 'more') from v;
--> error: UNSUPPORTED_FEATURE.AES_MODE_AAD
select aes_decrypt(aes_encrypt(s, k), 'fedcba9876543210') from v;
--> error: INVALID_PARAMETER_VALUE.AES_CRYPTO_ERROR
