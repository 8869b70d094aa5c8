select typeof(id), typeof(1.50), typeof(array(struct('a'))) s, typeof(null), current_database(), current_schema(), current_catalog() from range(1);
--> typeof(id): string | typeof(1.50): string | s: string | typeof(NULL): string | current_schema(): string | current_schema(): string | current_catalog(): string
--> "bigint" | "decimal(3,2)" | "array<struct<col1:string>>" | "void" | "default" | "default" | "spark_catalog"
select count(distinct u), min(length(u)) from (select uuid() u from range(50));
--> count(DISTINCT u): bigint | min(length(u)): int
--> 50 | 36
select raise_error(concat('row ', id)) from range(1);
--> error: USER_RAISED_EXCEPTION
select if(id < 5, id, raise_error('too large')) from range(2);
--> (IF((id < 5), id, raise_error(USER_RAISED_EXCEPTION, map(errorMessage, too large)))): bigint
--> 0
--> 1
select case when id < 1 then 'a' else raise_error('too large') end from range(2);
--> error: USER_RAISED_EXCEPTION
