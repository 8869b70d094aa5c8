set shop.size=3;
--> key: string | value: string
--> "shop.size" | "3"
set shop.name=size;
--> key: string | value: string
--> "shop.name" | "size"
set shop.both=${shop.size}${shop.size};
--> key: string | value: string
--> "shop.both" | "33"
select ${shop.size} + 1 as a, '${shop.name}' as b, '<${missing}>' as c, '${shop.both}' as d;
--> a: int | b: string | c: string | d: string
--> 4 | "size" | "<>" | "33"
select '${spark:shop.size}' a, '${sparkconf:shop.size}' b, '${hiveconf:shop.size}' c, '${hivevar:shop.size}' d;
--> a: string | b: string | c: string | d: string
--> "3" | "3" | "3" | "3"
select '${env:NO_SUCH_VARIABLE}' a, '${system:no.such}' b, '${other:x}' c, '${}' d, '${a b}' e, '$x {y}' f;
--> a: string | b: string | c: string | d: string | e: string | f: string
--> "${env:NO_SUCH_VARIABLE}" | "${system:no.such}" | "${other:x}" | "${}" | "${a b}" | "$x {y}"
set hivevar:colour=red;
--> key: string | value: string
--> "hivevar:colour" | "red"
select '${colour}' a, '${hivevar:colour}' b;
--> a: string | b: string
--> "red" | "red"
set spark.sql.variable.substitute=false;
--> key: string | value: string
--> "spark.sql.variable.substitute" | "false"
select '${shop.size}' as a;
--> a: string
--> "${shop.size}"
