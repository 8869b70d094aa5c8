-- The 22 queries of TPC-H, with the specification's validation parameters.
-- The answers are Spark's at scale 0.01; `python -m judge.tpch` records them.

-- Q1
select l_returnflag, l_linestatus, sum(l_quantity) as sum_qty,
  sum(l_extendedprice) as sum_base_price,
  sum(l_extendedprice * (1 - l_discount)) as sum_disc_price,
  sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)) as sum_charge,
  avg(l_quantity) as avg_qty, avg(l_extendedprice) as avg_price, avg(l_discount) as avg_disc,
  count(*) as count_order
from lineitem
where l_shipdate <= date '1998-12-01' - interval '90' day
group by l_returnflag, l_linestatus
order by l_returnflag, l_linestatus;
--> l_returnflag: string | l_linestatus: string | sum_qty: decimal(25,2) | sum_base_price: decimal(25,2) | sum_disc_price: decimal(38,4) | sum_charge: decimal(38,6) | avg_qty: decimal(19,6) | avg_price: decimal(19,6) | avg_disc: decimal(19,6) | count_order: bigint
--> "A" | "F" | 380456.00 | 532348211.65 | 505822441.4861 | 526165934.000839 | 25.575155 | 35785.709307 | 0.050081 | 14876
--> "N" | "F" | 8971.00 | 12384801.37 | 11798257.2080 | 12282485.056933 | 25.778736 | 35588.509684 | 0.047759 | 348
--> "N" | "O" | 742802.00 | 1041502841.45 | 989737518.6346 | 1029418531.523350 | 25.454988 | 35691.129209 | 0.049931 | 29181
--> "R" | "F" | 381449.00 | 534594445.35 | 507996454.4067 | 528524219.358903 | 25.597168 | 35874.006533 | 0.049828 | 14902

-- Q2
select s_acctbal, s_name, n_name, p_partkey, p_mfgr, s_address, s_phone, s_comment
from part, supplier, partsupp, nation, region
where p_partkey = ps_partkey and s_suppkey = ps_suppkey and p_size = 15 and p_type like '%BRASS'
  and s_nationkey = n_nationkey and n_regionkey = r_regionkey and r_name = 'EUROPE'
  and ps_supplycost = (
    select min(ps_supplycost)
    from partsupp, supplier, nation, region
    where p_partkey = ps_partkey and s_suppkey = ps_suppkey and s_nationkey = n_nationkey
      and n_regionkey = r_regionkey and r_name = 'EUROPE')
order by s_acctbal desc, n_name, s_name, p_partkey
limit 100;
--> s_acctbal: decimal(15,2) | s_name: string | n_name: string | p_partkey: bigint | p_mfgr: string | s_address: string | s_phone: string | s_comment: string
--> 4186.95 | "Supplier#000000077" | "GERMANY" | 249 | "Manufacturer#4" | "wVtcr0uH3CyrSiWMLsqnB09Syo,UuZxPMeBghlY" | "17-281-345-4863" | "the slyly final asymptotes. blithely pending theodoli"
--> 1883.37 | "Supplier#000000086" | "ROMANIA" | 1015 | "Manufacturer#4" | "J1fgg5QaqnN" | "29-903-665-7065" | "cajole furiously special, final requests: furiously spec"
--> 1687.81 | "Supplier#000000017" | "ROMANIA" | 1634 | "Manufacturer#2" | "c2d,ESHRSkK3WYnxpgw6aOqN0q" | "29-601-884-9219" | "eep against the furiously bold ideas. fluffily bold packa"
--> 287.16 | "Supplier#000000052" | "ROMANIA" | 323 | "Manufacturer#4" | "WCk XCHYzBA1dvJDSol4ZJQQcQN," | "29-974-934-4713" | "dolites are slyly against the furiously regular packages. ironic, final deposits cajole quickly"

-- Q3
select l_orderkey, sum(l_extendedprice * (1 - l_discount)) as revenue, o_orderdate, o_shippriority
from customer, orders, lineitem
where c_mktsegment = 'BUILDING' and c_custkey = o_custkey and l_orderkey = o_orderkey
  and o_orderdate < date '1995-03-15' and l_shipdate > date '1995-03-15'
group by l_orderkey, o_orderdate, o_shippriority
order by revenue desc, o_orderdate
limit 10;
--> l_orderkey: bigint | revenue: decimal(38,4) | o_orderdate: date | o_shippriority: int
--> 47714 | 267010.5894 | 1995-03-11 | 0
--> 22276 | 266351.5562 | 1995-01-29 | 0
--> 32965 | 263768.3414 | 1995-02-25 | 0
--> 21956 | 254541.1285 | 1995-02-02 | 0
--> 1637 | 243512.7981 | 1995-02-08 | 0
--> 10916 | 241320.0814 | 1995-03-11 | 0
--> 30497 | 208566.6969 | 1995-02-07 | 0
--> 450 | 205447.4232 | 1995-03-05 | 0
--> 47204 | 204478.5213 | 1995-03-13 | 0
--> 9696 | 201502.2188 | 1995-02-20 | 0

-- Q4
select o_orderpriority, count(*) as order_count
from orders
where o_orderdate >= date '1993-07-01' and o_orderdate < date '1993-07-01' + interval '3' month
  and exists (select * from lineitem where l_orderkey = o_orderkey and l_commitdate < l_receiptdate)
group by o_orderpriority
order by o_orderpriority;
--> o_orderpriority: string | order_count: bigint
--> "1-URGENT" | 93
--> "2-HIGH" | 103
--> "3-MEDIUM" | 109
--> "4-NOT SPECIFIED" | 102
--> "5-LOW" | 128

-- Q5
select n_name, sum(l_extendedprice * (1 - l_discount)) as revenue
from customer, orders, lineitem, supplier, nation, region
where c_custkey = o_custkey and l_orderkey = o_orderkey and l_suppkey = s_suppkey
  and c_nationkey = s_nationkey and s_nationkey = n_nationkey and n_regionkey = r_regionkey
  and r_name = 'ASIA'
  and o_orderdate >= date '1994-01-01' and o_orderdate < date '1994-01-01' + interval '1' year
group by n_name
order by revenue desc;
--> n_name: string | revenue: decimal(38,4)
--> "VIETNAM" | 1000926.6999
--> "CHINA" | 740210.7570
--> "JAPAN" | 660651.2425
--> "INDONESIA" | 566379.5276
--> "INDIA" | 422874.6844

-- Q6
select sum(l_extendedprice * l_discount) as revenue
from lineitem
where l_shipdate >= date '1994-01-01' and l_shipdate < date '1994-01-01' + interval '1' year
  and l_discount between 0.06 - 0.01 and 0.06 + 0.01 and l_quantity < 24;
--> revenue: decimal(38,4)
--> 1193053.2253

-- Q7
select supp_nation, cust_nation, l_year, sum(volume) as revenue
from (
  select n1.n_name as supp_nation, n2.n_name as cust_nation,
    extract(year from l_shipdate) as l_year, l_extendedprice * (1 - l_discount) as volume
  from supplier, lineitem, orders, customer, nation n1, nation n2
  where s_suppkey = l_suppkey and o_orderkey = l_orderkey and c_custkey = o_custkey
    and s_nationkey = n1.n_nationkey and c_nationkey = n2.n_nationkey
    and ((n1.n_name = 'FRANCE' and n2.n_name = 'GERMANY')
      or (n1.n_name = 'GERMANY' and n2.n_name = 'FRANCE'))
    and l_shipdate between date '1995-01-01' and date '1996-12-31') as shipping
group by supp_nation, cust_nation, l_year
order by supp_nation, cust_nation, l_year;
--> supp_nation: string | cust_nation: string | l_year: int | revenue: decimal(38,4)
--> "FRANCE" | "GERMANY" | 1995 | 268068.5774
--> "FRANCE" | "GERMANY" | 1996 | 303862.2980
--> "GERMANY" | "FRANCE" | 1995 | 621159.4882
--> "GERMANY" | "FRANCE" | 1996 | 379095.8854

-- Q8
select o_year, sum(case when nation = 'BRAZIL' then volume else 0 end) / sum(volume) as mkt_share
from (
  select extract(year from o_orderdate) as o_year, l_extendedprice * (1 - l_discount) as volume,
    n2.n_name as nation
  from part, supplier, lineitem, orders, customer, nation n1, nation n2, region
  where p_partkey = l_partkey and s_suppkey = l_suppkey and l_orderkey = o_orderkey
    and o_custkey = c_custkey and c_nationkey = n1.n_nationkey and n1.n_regionkey = r_regionkey
    and r_name = 'AMERICA' and s_nationkey = n2.n_nationkey
    and o_orderdate between date '1995-01-01' and date '1996-12-31'
    and p_type = 'ECONOMY ANODIZED STEEL') as all_nations
group by o_year
order by o_year;
--> o_year: int | mkt_share: decimal(38,6)
--> 1995 | 0.000000
--> 1996 | 0.000000

-- Q9
select nation, o_year, sum(amount) as sum_profit
from (
  select n_name as nation, extract(year from o_orderdate) as o_year,
    l_extendedprice * (1 - l_discount) - ps_supplycost * l_quantity as amount
  from part, supplier, lineitem, partsupp, orders, nation
  where s_suppkey = l_suppkey and ps_suppkey = l_suppkey and ps_partkey = l_partkey
    and p_partkey = l_partkey and o_orderkey = l_orderkey and s_nationkey = n_nationkey
    and p_name like '%green%') as profit
group by nation, o_year
order by nation, o_year desc;
--> nation: string | o_year: int | sum_profit: decimal(38,4)
--> "ALGERIA" | 1998 | 97864.5682
--> "ALGERIA" | 1997 | 368231.6695
--> "ALGERIA" | 1996 | 196525.8046
--> "ALGERIA" | 1995 | 341438.6885
--> "ALGERIA" | 1994 | 677444.0160
--> "ALGERIA" | 1993 | 458756.9157
--> "ALGERIA" | 1992 | 549243.9511
--> "ARGENTINA" | 1998 | 80448.7680
--> "ARGENTINA" | 1997 | 186279.1618
--> "ARGENTINA" | 1996 | 154041.8822
--> "ARGENTINA" | 1995 | 113143.3119
--> "ARGENTINA" | 1994 | 169680.4239
--> "ARGENTINA" | 1993 | 116513.8141
--> "ARGENTINA" | 1992 | 202404.7608
--> "BRAZIL" | 1998 | 75952.5946
--> "BRAZIL" | 1997 | 190548.1104
--> "BRAZIL" | 1996 | 219059.0692
--> "BRAZIL" | 1995 | 186435.2023
--> "BRAZIL" | 1994 | 96835.1870
--> "BRAZIL" | 1993 | 186365.4109
--> "BRAZIL" | 1992 | 152546.4439
--> "CANADA" | 1998 | 101030.3336
--> "CANADA" | 1997 | 101197.3441
--> "CANADA" | 1996 | 257697.1355
--> "CANADA" | 1995 | 91474.8820
--> "CANADA" | 1994 | 249182.7548
--> "CANADA" | 1993 | 185737.8379
--> "CANADA" | 1992 | 143371.7465
--> "CHINA" | 1998 | 508364.5444
--> "CHINA" | 1997 | 650235.1646
--> "CHINA" | 1996 | 911366.0698
--> "CHINA" | 1995 | 797268.4076
--> "CHINA" | 1994 | 529989.3095
--> "CHINA" | 1993 | 573864.3972
--> "CHINA" | 1992 | 751688.7613
--> "EGYPT" | 1998 | 306325.2842
--> "EGYPT" | 1997 | 568461.6699
--> "EGYPT" | 1996 | 465081.9232
--> "EGYPT" | 1995 | 542886.5087
--> "EGYPT" | 1994 | 745807.8123
--> "EGYPT" | 1993 | 381503.2008
--> "EGYPT" | 1992 | 641866.4367
--> "ETHIOPIA" | 1998 | 226054.5716
--> "ETHIOPIA" | 1997 | 585193.2802
--> "ETHIOPIA" | 1996 | 405412.7741
--> "ETHIOPIA" | 1995 | 270455.7637
--> "ETHIOPIA" | 1994 | 567875.4279
--> "ETHIOPIA" | 1993 | 412302.2871
--> "ETHIOPIA" | 1992 | 551284.5821
--> "FRANCE" | 1998 | 135723.4050
--> "FRANCE" | 1997 | 249664.7578
--> "FRANCE" | 1996 | 175882.8934
--> "FRANCE" | 1995 | 116394.7866
--> "FRANCE" | 1994 | 197695.2438
--> "FRANCE" | 1993 | 231878.6201
--> "FRANCE" | 1992 | 199131.2037
--> "GERMANY" | 1998 | 172741.1024
--> "GERMANY" | 1997 | 393833.4660
--> "GERMANY" | 1996 | 335634.5936
--> "GERMANY" | 1995 | 378106.0763
--> "GERMANY" | 1994 | 250107.6653
--> "GERMANY" | 1993 | 327154.9365
--> "GERMANY" | 1992 | 387240.0885
--> "INDIA" | 1998 | 347548.7604
--> "INDIA" | 1997 | 656797.9670
--> "INDIA" | 1996 | 522759.3529
--> "INDIA" | 1995 | 574428.6693
--> "INDIA" | 1994 | 741983.7846
--> "INDIA" | 1993 | 729948.5341
--> "INDIA" | 1992 | 661061.1415
--> "INDONESIA" | 1998 | 91791.5096
--> "INDONESIA" | 1997 | 183956.4613
--> "INDONESIA" | 1996 | 415234.7848
--> "INDONESIA" | 1995 | 427155.3804
--> "INDONESIA" | 1994 | 286271.2875
--> "INDONESIA" | 1993 | 551178.8823
--> "INDONESIA" | 1992 | 274513.2685
--> "IRAN" | 1998 | 47959.8219
--> "IRAN" | 1997 | 184335.0615
--> "IRAN" | 1996 | 223115.2464
--> "IRAN" | 1995 | 125339.0927
--> "IRAN" | 1994 | 117228.3122
--> "IRAN" | 1993 | 208030.3229
--> "IRAN" | 1992 | 161835.5475
--> "IRAQ" | 1998 | 161797.4924
--> "IRAQ" | 1997 | 224876.5436
--> "IRAQ" | 1996 | 145277.8980
--> "IRAQ" | 1995 | 467955.2505
--> "IRAQ" | 1994 | 97455.2990
--> "IRAQ" | 1993 | 114821.6440
--> "IRAQ" | 1992 | 213307.1574
--> "JAPAN" | 1998 | 307594.5980
--> "JAPAN" | 1997 | 339018.1488
--> "JAPAN" | 1996 | 649578.3368
--> "JAPAN" | 1995 | 671644.0911
--> "JAPAN" | 1994 | 576266.2386
--> "JAPAN" | 1993 | 514190.8437
--> "JAPAN" | 1992 | 534914.9339
--> "JORDAN" | 1996 | 33460.2447
--> "JORDAN" | 1995 | 20364.1623
--> "JORDAN" | 1994 | 15528.6088
--> "JORDAN" | 1993 | 14640.9889
--> "JORDAN" | 1992 | 10904.2931
--> "KENYA" | 1998 | 521926.5198
--> "KENYA" | 1997 | 559632.3408
--> "KENYA" | 1996 | 772855.7939
--> "KENYA" | 1995 | 516452.5067
--> "KENYA" | 1994 | 543665.8154
--> "KENYA" | 1993 | 866924.8754
--> "KENYA" | 1992 | 567410.5502
--> "MOROCCO" | 1998 | 217794.4973
--> "MOROCCO" | 1997 | 439240.9287
--> "MOROCCO" | 1996 | 399969.4680
--> "MOROCCO" | 1995 | 258131.9398
--> "MOROCCO" | 1994 | 386972.1424
--> "MOROCCO" | 1993 | 145468.0381
--> "MOROCCO" | 1992 | 284314.2813
--> "MOZAMBIQUE" | 1998 | 518693.2238
--> "MOZAMBIQUE" | 1997 | 613873.2961
--> "MOZAMBIQUE" | 1996 | 936793.5612
--> "MOZAMBIQUE" | 1995 | 727204.7718
--> "MOZAMBIQUE" | 1994 | 1104618.1807
--> "MOZAMBIQUE" | 1993 | 893266.0530
--> "MOZAMBIQUE" | 1992 | 1062432.0884
--> "PERU" | 1998 | 287242.9797
--> "PERU" | 1997 | 532358.3660
--> "PERU" | 1996 | 398435.7507
--> "PERU" | 1995 | 462031.6251
--> "PERU" | 1994 | 304235.4118
--> "PERU" | 1993 | 505885.4890
--> "PERU" | 1992 | 382290.0947
--> "ROMANIA" | 1998 | 357824.5528
--> "ROMANIA" | 1997 | 569806.5564
--> "ROMANIA" | 1996 | 732001.5568
--> "ROMANIA" | 1995 | 408657.1154
--> "ROMANIA" | 1994 | 540702.5463
--> "ROMANIA" | 1993 | 883158.5056
--> "ROMANIA" | 1992 | 505488.9501
--> "RUSSIA" | 1998 | 34448.6357
--> "RUSSIA" | 1997 | 314972.0446
--> "RUSSIA" | 1996 | 430049.5821
--> "RUSSIA" | 1995 | 360538.0586
--> "RUSSIA" | 1994 | 301791.0114
--> "RUSSIA" | 1993 | 308993.9622
--> "RUSSIA" | 1992 | 289868.6564
--> "SAUDI ARABIA" | 1998 | 16502.4100
--> "SAUDI ARABIA" | 1997 | 61830.9556
--> "SAUDI ARABIA" | 1996 | 213650.2809
--> "SAUDI ARABIA" | 1995 | 62668.7250
--> "SAUDI ARABIA" | 1994 | 94629.1538
--> "SAUDI ARABIA" | 1993 | 57768.3071
--> "SAUDI ARABIA" | 1992 | 66520.1093
--> "UNITED KINGDOM" | 1998 | 80437.6523
--> "UNITED KINGDOM" | 1997 | 252509.7351
--> "UNITED KINGDOM" | 1996 | 231152.8582
--> "UNITED KINGDOM" | 1995 | 181310.8808
--> "UNITED KINGDOM" | 1994 | 239161.2061
--> "UNITED KINGDOM" | 1993 | 122103.1142
--> "UNITED KINGDOM" | 1992 | 60882.3080
--> "UNITED STATES" | 1998 | 440347.6658
--> "UNITED STATES" | 1997 | 652958.9371
--> "UNITED STATES" | 1996 | 1004593.8282
--> "UNITED STATES" | 1995 | 860144.1029
--> "UNITED STATES" | 1994 | 807797.4877
--> "UNITED STATES" | 1993 | 736669.4711
--> "UNITED STATES" | 1992 | 877851.4103
--> "VIETNAM" | 1998 | 358248.0159
--> "VIETNAM" | 1997 | 394817.2842
--> "VIETNAM" | 1996 | 439390.0836
--> "VIETNAM" | 1995 | 418626.6325
--> "VIETNAM" | 1994 | 422644.8168
--> "VIETNAM" | 1993 | 309063.4020
--> "VIETNAM" | 1992 | 716126.5378

-- Q10
select c_custkey, c_name, sum(l_extendedprice * (1 - l_discount)) as revenue, c_acctbal, n_name,
  c_address, c_phone, c_comment
from customer, orders, lineitem, nation
where c_custkey = o_custkey and l_orderkey = o_orderkey
  and o_orderdate >= date '1993-10-01' and o_orderdate < date '1993-10-01' + interval '3' month
  and l_returnflag = 'R' and c_nationkey = n_nationkey
group by c_custkey, c_name, c_acctbal, c_phone, n_name, c_address, c_comment
order by revenue desc
limit 20;
--> c_custkey: bigint | c_name: string | revenue: decimal(38,4) | c_acctbal: decimal(15,2) | n_name: string | c_address: string | c_phone: string | c_comment: string
--> 679 | "Customer#000000679" | 378211.3252 | 1394.44 | "IRAN" | "IJf1FlZL9I9m,rvofcoKy5pRUOjUQV" | "20-146-696-9508" | "ely pending frays boost carefully"
--> 1201 | "Customer#000001201" | 374331.5340 | 5165.39 | "IRAN" | "LfCSVKWozyWOGDW02g9UX,XgH5YU2o5ql1zBrN" | "20-825-400-1187" | "lyly pending packages. special requests sleep-- platelets use blithely after the instructions. sometimes even id"
--> 422 | "Customer#000000422" | 366451.0126 | -272.14 | "INDONESIA" | "AyNzZBvmIDo42JtjP9xzaK3pnvkh Qc0o08ssnvq" | "19-299-247-2444" | "eposits; furiously ironic packages accordi"
--> 334 | "Customer#000000334" | 360370.7550 | -405.91 | "EGYPT" | "OPN1N7t4aQ23TnCpc" | "14-947-291-5002" | "fully busily special ideas. carefully final excuses lose slyly carefully express accounts. even, ironic platelets ar"
--> 805 | "Customer#000000805" | 359448.9036 | 511.69 | "IRAN" | "wCKx5zcHvwpSffyc9qfi9dvqcm9LT,cLAG" | "20-732-989-5653" | "busy sentiments. pending packages haggle among the express requests-- slyly regular excuses above the slyl"
--> 932 | "Customer#000000932" | 341608.2753 | 6553.37 | "JORDAN" | "HN9Ap0NsJG7Mb8O" | "23-300-708-7927" | "packages boost slyly along the furiously express foxes. ev"
--> 853 | "Customer#000000853" | 341236.6246 | -444.73 | "BRAZIL" | "U0 9PrwAgWK8AE0GHmnCGtH9BTexWWv87k" | "12-869-161-3468" | "yly special deposits wake alongside of"
--> 872 | "Customer#000000872" | 338328.7808 | -858.61 | "PERU" | "vLP7iNZBK4B,HANFTKabVI3AO Y9O8H" | "27-357-139-7164" | " detect. packages wake slyly express foxes. even deposits ru"
--> 737 | "Customer#000000737" | 338185.3365 | 2501.74 | "CHINA" | "NdjG1k243iCLSoy1lYqMIrpvuH1Uf75" | "28-658-938-1102" | "ding to the final platelets. regular packages against the carefully final ideas hag"
--> 1118 | "Customer#000001118" | 319875.7280 | 4130.18 | "IRAQ" | "QHg,DNvEVXaYoCdrywazjAJ" | "21-583-715-8627" | "y regular requests above the blithely ironic accounts use slyly bold packages: regular pinto beans eat carefully spe"
--> 223 | "Customer#000000223" | 319564.2750 | 7476.20 | "SAUDI ARABIA" | "ftau6Pk,brboMyEl,,kFm" | "30-193-643-1517" | "al, regular requests run furiously blithely silent packages. blithely ironic accounts across the furious"
--> 808 | "Customer#000000808" | 314774.6167 | 5561.93 | "ROMANIA" | "S2WkSKCGtnbhcFOp6MWcuB3rzFlFemVNrg " | "29-531-319-7726" | " unusual deposits. furiously even packages against the furiously even ac"
--> 478 | "Customer#000000478" | 299651.8026 | -210.40 | "ARGENTINA" | "clyq458DIkXXt4qLyHlbe,n JueoniF" | "11-655-291-2694" | "o the foxes. ironic requests sleep. c"
--> 1441 | "Customer#000001441" | 294705.3935 | 9465.15 | "UNITED KINGDOM" | "u0YYZb46w,pwKo5H9vz d6B9zK4BOHhG jx" | "33-681-334-4499" | "nts haggle quietly quickly final accounts. slyly regular accounts among the sl"
--> 1478 | "Customer#000001478" | 294431.9178 | 9701.54 | "GERMANY" | "x7HDvJDDpR3MqZ5vg2CanfQ1hF0j4" | "17-420-484-5959" | "ng the furiously bold foxes. even notornis above the unusual "
--> 211 | "Customer#000000211" | 287905.6368 | 4198.72 | "JORDAN" | "URhlVPzz4FqXem" | "23-965-335-9471" | "furiously regular foxes boost fluffily special ideas. carefully regular dependencies are. slyly ironic "
--> 197 | "Customer#000000197" | 283190.4807 | 9860.22 | "ARGENTINA" | "UeVqssepNuXmtZ38D" | "11-107-312-6585" | "ickly final accounts cajole. furiously re"
--> 1030 | "Customer#000001030" | 282557.3566 | 6359.27 | "INDIA" | "Xpt1BiB5h9o" | "18-759-877-1870" | "ding to the slyly unusual accounts. even requests among the evenly"
--> 1049 | "Customer#000001049" | 281134.1117 | 8747.99 | "INDONESIA" | "bZ1OcFhHaIZ5gMiH" | "19-499-258-2851" | "uriously according to the furiously silent packages"
--> 1094 | "Customer#000001094" | 274877.4440 | 2544.49 | "BRAZIL" | "OFz0eedTmPmXk2 3XM9v9Mcp13NVC0PK" | "12-234-721-9871" | "tes serve blithely quickly pending foxes. express, quick accounts"

-- Q11
select ps_partkey, sum(ps_supplycost * ps_availqty) as value
from partsupp, supplier, nation
where ps_suppkey = s_suppkey and s_nationkey = n_nationkey and n_name = 'GERMANY'
group by ps_partkey
having sum(ps_supplycost * ps_availqty) > (
  select sum(ps_supplycost * ps_availqty) * 0.0001
  from partsupp, supplier, nation
  where ps_suppkey = s_suppkey and s_nationkey = n_nationkey and n_name = 'GERMANY')
order by value desc;
--> ps_partkey: bigint | value: decimal(36,2)
--> 1376 | 13271249.89
--> 788 | 9498648.06
--> 1071 | 9388264.40
--> 1768 | 9207199.75
--> 1168 | 8881908.96
--> 1084 | 8709494.16
--> 1415 | 8471489.56
--> 1338 | 8293841.12
--> 124 | 8203209.30
--> 1232 | 8111663.34
--> 1643 | 7975862.75
--> 1952 | 7936947.61
--> 1944 | 7880018.60
--> 1884 | 7513422.84
--> 942 | 7511018.76
--> 670 | 7299956.80
--> 1532 | 7222347.20
--> 1052 | 7158586.00
--> 455 | 7064285.84
--> 1176 | 7060670.89
--> 143 | 7037648.64
--> 1653 | 6949533.70
--> 1140 | 6929464.08
--> 1076 | 6877472.96
--> 2000 | 6720009.38
--> 348 | 6681307.34
--> 810 | 6576640.95
--> 943 | 6458641.70
--> 720 | 6391330.27
--> 1748 | 6341530.40
--> 1241 | 6304944.66
--> 1384 | 6279261.12
--> 1784 | 6247863.25
--> 984 | 6136927.00
--> 445 | 6127784.28
--> 1976 | 6079237.08
--> 1609 | 6022720.80
--> 1563 | 5978195.08
--> 452 | 5838052.00
--> 222 | 5737162.24
--> 1629 | 5703117.12
--> 1454 | 5694804.18
--> 1082 | 5681981.25
--> 691 | 5633589.72
--> 1474 | 5614673.64
--> 1900 | 5591905.36
--> 262 | 5553285.32
--> 1876 | 5517997.59
--> 1027 | 5490916.00
--> 1833 | 5451495.00
--> 513 | 5374426.22
--> 752 | 5358919.70
--> 1367 | 5352773.25
--> 543 | 5189101.68
--> 1144 | 5174388.56
--> 403 | 5126118.15
--> 1406 | 5121886.44
--> 320 | 5072099.76
--> 1940 | 5069178.40
--> 1503 | 5050895.50
--> 1437 | 5039590.60
--> 743 | 5039271.42
--> 82 | 4995939.00
--> 916 | 4994730.10
--> 732 | 4932809.82
--> 356 | 4879860.09
--> 1592 | 4831242.60
--> 1043 | 4825921.31
--> 132 | 4781984.14
--> 1006 | 4733954.64
--> 497 | 4711173.60
--> 1008 | 4565588.85
--> 1370 | 4563830.10
--> 216 | 4561143.80
--> 34 | 4501982.71
--> 1908 | 4417931.80
--> 982 | 4391495.46
--> 1652 | 4358793.14
--> 614 | 4356657.45
--> 1552 | 4355541.70
--> 359 | 4353566.87
--> 1104 | 4347515.90
--> 198 | 4315049.00
--> 998 | 4167784.88
--> 1543 | 4159568.16
--> 1308 | 4153124.95
--> 474 | 4123819.20
--> 1394 | 4122729.33
--> 271 | 4095180.96
--> 908 | 4088856.20
--> 1135 | 4045014.13
--> 1632 | 4010794.90
--> 1362 | 3982060.16
--> 158 | 3941881.65
--> 1852 | 3923035.02
--> 1556 | 3896709.54
--> 584 | 3843848.30
--> 885 | 3826021.16
--> 376 | 3781201.96
--> 712 | 3749696.80
--> 2 | 3743241.43
--> 676 | 3735715.20
--> 1832 | 3709008.60
--> 1955 | 3702794.70
--> 68 | 3690702.41
--> 1435 | 3659114.10
--> 1443 | 3656762.84
--> 1278 | 3653100.66
--> 1920 | 3647892.54
--> 423 | 3602031.80
--> 818 | 3589047.60
--> 779 | 3559597.53
--> 485 | 3558511.44
--> 552 | 3555470.10
--> 1269 | 3510427.65
--> 1602 | 3492117.70
--> 426 | 3486888.02
--> 1452 | 3480825.60
--> 756 | 3469373.70
--> 832 | 3447746.46
--> 1493 | 3446867.40
--> 1650 | 3417752.58
--> 205 | 3403046.25
--> 93 | 3361425.89
--> 76 | 3342081.82
--> 1759 | 3303050.40
--> 886 | 3302180.70
--> 1544 | 3288573.16
--> 1932 | 3270900.40
--> 489 | 3253368.30
--> 594 | 3177408.57
--> 184 | 3177162.05
--> 950 | 3165213.01
--> 1124 | 3143279.36
--> 106 | 3099021.98
--> 1964 | 3016553.10
--> 384 | 2964262.77
--> 974 | 2959497.10
--> 964 | 2951329.45
--> 1984 | 2907345.36
--> 200 | 2895688.32
--> 683 | 2829476.95
--> 1564 | 2816506.56
--> 546 | 2788059.64
--> 502 | 2780828.64
--> 396 | 2778421.39
--> 203 | 2761439.88
--> 866 | 2753031.20
--> 1743 | 2743889.49
--> 1041 | 2738083.92
--> 1432 | 2713412.16
--> 43 | 2587359.58
--> 941 | 2587091.52
--> 1890 | 2558739.69
--> 1866 | 2545838.40
--> 747 | 2511745.32
--> 776 | 2506489.89
--> 554 | 2505417.25
--> 1210 | 2490820.92
--> 1239 | 2405206.30
--> 443 | 2382150.05
--> 1661 | 2370574.16
--> 1079 | 2363505.11
--> 1329 | 2305870.42
--> 1691 | 2261159.92
--> 1247 | 2239553.28
--> 1752 | 2230055.76
--> 150 | 2217043.59
--> 1814 | 2213635.20
--> 289 | 2187160.45
--> 1400 | 2139845.10
--> 1898 | 2130114.96
--> 1809 | 2122758.72
--> 884 | 2107479.56
--> 1038 | 2096868.97
--> 1318 | 2051302.44
--> 524 | 2035262.22
--> 414 | 2029692.45
--> 298 | 2026981.74
--> 1996 | 2020953.54
--> 1742 | 2019190.80
--> 1620 | 2010112.00
--> 877 | 1956429.18
--> 1332 | 1919029.56
--> 1536 | 1859318.15
--> 1116 | 1852588.28
--> 447 | 1817951.32
--> 1676 | 1802306.08
--> 1911 | 1779646.44
--> 1459 | 1767602.30
--> 576 | 1761838.75
--> 1273 | 1754235.01
--> 583 | 1725649.92
--> 532 | 1682311.48
--> 1732 | 1652831.20
--> 1572 | 1650953.52
--> 1889 | 1638443.72
--> 476 | 1631154.06
--> 1221 | 1629883.46
--> 1792 | 1606346.10
--> 243 | 1603235.16
--> 328 | 1569826.72
--> 1999 | 1553706.00
--> 1611 | 1529857.01
--> 643 | 1512838.80
--> 1276 | 1467567.28
--> 1823 | 1462293.00
--> 1 | 1456050.96
--> 27 | 1425832.40
--> 632 | 1408087.26
--> 1184 | 1406101.78
--> 252 | 1379186.35
--> 392 | 1354813.18
--> 1215 | 1344383.20
--> 26 | 1337002.89
--> 84 | 1334146.71
--> 784 | 1327297.01
--> 1803 | 1327045.06
--> 352 | 1326102.34
--> 165 | 1289075.76
--> 176 | 1285866.20
--> 1314 | 1244173.26
--> 1701 | 1239095.44
--> 844 | 1225696.05
--> 1988 | 1216798.33
--> 1847 | 1202012.13
--> 1706 | 1184125.10
--> 744 | 1182820.80
--> 230 | 1165932.30
--> 418 | 1078321.44
--> 174 | 1060584.80
--> 1073 | 1028449.89
--> 1726 | 1018673.04
--> 1206 | 1002319.49
--> 1343 | 998105.76
--> 952 | 997684.24
--> 484 | 991530.93
--> 932 | 980620.68
--> 843 | 978862.92
--> 1841 | 962131.86
--> 494 | 957575.34
--> 659 | 954291.05
--> 251 | 939764.70
--> 1413 | 936951.94
--> 572 | 906111.99
--> 32 | 894484.09
--> 9 | 893905.92
--> 1498 | 890887.85
--> 1790 | 878923.64
--> 1670 | 854046.43
--> 876 | 842245.67
--> 1758 | 841275.42
--> 930 | 832963.68
--> 284 | 826642.60
--> 1710 | 811504.38
--> 1047 | 791214.45
--> 653 | 788974.21
--> 315 | 770526.05
--> 1734 | 763569.40
--> 1017 | 715302.72
--> 1305 | 713351.43
--> 77 | 688865.82
--> 1512 | 682434.15
--> 276 | 680239.04
--> 1284 | 671225.94
--> 1356 | 665716.83
--> 800 | 663414.65
--> 117 | 639650.88
--> 652 | 635629.28
--> 57 | 630987.44
--> 1426 | 628241.25
--> 1196 | 622427.16
--> 51 | 622249.54
--> 1846 | 621068.80
--> 601 | 615942.60
--> 645 | 607985.84
--> 684 | 571490.70
--> 465 | 570337.40
--> 562 | 567651.24
--> 387 | 556634.76
--> 1152 | 555989.28
--> 1202 | 553818.18
--> 1112 | 552658.68
--> 304 | 535868.16
--> 368 | 526995.84
--> 1800 | 526711.11
--> 1148 | 515702.16
--> 225 | 513587.57
--> 324 | 500954.58
--> 586 | 499475.58
--> 1576 | 494401.05
--> 1484 | 462396.27
--> 126 | 461263.74
--> 1132 | 455492.24
--> 622 | 449685.60
--> 1160 | 448183.06
--> 1352 | 439967.04
--> 18 | 426442.08
--> 7 | 414558.20
--> 833 | 398540.87
--> 1694 | 376443.98
--> 650 | 370900.99
--> 1504 | 370815.90
--> 432 | 370528.52
--> 612 | 367894.50
--> 542 | 367653.66
--> 456 | 360911.32
--> 52 | 358792.36
--> 1346 | 350637.43
--> 59 | 342221.48
--> 1107 | 341805.20
--> 1171 | 334938.04
--> 1062 | 326445.90
--> 592 | 313081.75
--> 1750 | 312229.33
--> 1843 | 309456.95
--> 180 | 308539.84
--> 899 | 301989.50
--> 1180 | 293452.50
--> 522 | 291601.75
--> 249 | 282520.32
--> 1584 | 278559.38
--> 1404 | 276057.90
--> 1265 | 271079.76
--> 154 | 269641.42
--> 1295 | 265566.56
--> 1523 | 263158.90
--> 1635 | 254834.56
--> 1776 | 234181.20
--> 1097 | 234113.55
--> 1258 | 233500.61
--> 621 | 233431.30
--> 152 | 229781.60
--> 278 | 216372.84
--> 232 | 211879.92
--> 1684 | 201386.22
--> 1243 | 199587.54
--> 976 | 197432.10
--> 819 | 191475.90
--> 1943 | 191247.76
--> 853 | 189232.64
--> 400 | 188941.20
--> 639 | 186533.28
--> 851 | 184103.16
--> 909 | 175099.00
--> 257 | 169033.44
--> 1445 | 164888.68
--> 1855 | 164614.81
--> 1252 | 158680.90
--> 1014 | 156465.82
--> 1717 | 148325.75
--> 1032 | 146408.40
--> 780 | 136296.26
--> 918 | 135268.32
--> 690 | 133826.88
--> 711 | 113268.84
--> 332 | 112181.30
--> 1596 | 110565.00
--> 295 | 97604.25

-- Q12
select l_shipmode,
  sum(case when o_orderpriority = '1-URGENT' or o_orderpriority = '2-HIGH' then 1 else 0 end)
    as high_line_count,
  sum(case when o_orderpriority <> '1-URGENT' and o_orderpriority <> '2-HIGH' then 1 else 0 end)
    as low_line_count
from orders, lineitem
where o_orderkey = l_orderkey and l_shipmode in ('MAIL', 'SHIP')
  and l_commitdate < l_receiptdate and l_shipdate < l_commitdate
  and l_receiptdate >= date '1994-01-01' and l_receiptdate < date '1994-01-01' + interval '1' year
group by l_shipmode
order by l_shipmode;
--> l_shipmode: string | high_line_count: bigint | low_line_count: bigint
--> "MAIL" | 64 | 86
--> "SHIP" | 61 | 96

-- Q13
select c_count, count(*) as custdist
from (
  select c_custkey, count(o_orderkey)
  from customer left outer join orders
    on c_custkey = o_custkey and o_comment not like '%special%requests%'
  group by c_custkey) as c_orders (c_custkey, c_count)
group by c_count
order by custdist desc, c_count desc;
--> c_count: bigint | custdist: bigint
--> 0 | 500
--> 11 | 68
--> 10 | 64
--> 12 | 62
--> 9 | 62
--> 8 | 61
--> 14 | 54
--> 13 | 52
--> 7 | 49
--> 20 | 48
--> 21 | 47
--> 16 | 46
--> 15 | 45
--> 19 | 44
--> 17 | 41
--> 18 | 38
--> 22 | 33
--> 6 | 33
--> 24 | 30
--> 23 | 27
--> 25 | 21
--> 27 | 17
--> 26 | 15
--> 5 | 14
--> 28 | 6
--> 4 | 6
--> 32 | 5
--> 29 | 5
--> 30 | 2
--> 3 | 2
--> 31 | 1
--> 2 | 1
--> 1 | 1

-- Q14
select 100.00
  * sum(case when p_type like 'PROMO%' then l_extendedprice * (1 - l_discount) else 0 end)
  / sum(l_extendedprice * (1 - l_discount)) as promo_revenue
from lineitem, part
where l_partkey = p_partkey
  and l_shipdate >= date '1995-09-01' and l_shipdate < date '1995-09-01' + interval '1' month;
--> promo_revenue: decimal(38,6)
--> 15.486546

-- Q15
with revenue (supplier_no, total_revenue) as (
  select l_suppkey, sum(l_extendedprice * (1 - l_discount))
  from lineitem
  where l_shipdate >= date '1996-01-01' and l_shipdate < date '1996-01-01' + interval '3' month
  group by l_suppkey)
select s_suppkey, s_name, s_address, s_phone, total_revenue
from supplier, revenue
where s_suppkey = supplier_no and total_revenue = (select max(total_revenue) from revenue)
order by s_suppkey;
--> s_suppkey: bigint | s_name: string | s_address: string | s_phone: string | total_revenue: decimal(38,4)
--> 21 | "Supplier#000000021" | "81CavellcrJ0PQ3CPBID0Z0JwyJm0ka5igEs" | "12-253-590-5816" | 1161099.4636

-- Q16
select p_brand, p_type, p_size, count(distinct ps_suppkey) as supplier_cnt
from partsupp, part
where p_partkey = ps_partkey and p_brand <> 'Brand#45' and p_type not like 'MEDIUM POLISHED%'
  and p_size in (49, 14, 23, 45, 19, 3, 36, 9)
  and ps_suppkey not in (select s_suppkey from supplier where s_comment like '%Customer%Complaints%')
group by p_brand, p_type, p_size
order by supplier_cnt desc, p_brand, p_type, p_size;
--> p_brand: string | p_type: string | p_size: int | supplier_cnt: bigint
--> "Brand#14" | "PROMO BRUSHED STEEL" | 9 | 8
--> "Brand#35" | "SMALL POLISHED COPPER" | 14 | 8
--> "Brand#22" | "LARGE BURNISHED TIN" | 36 | 6
--> "Brand#11" | "ECONOMY BURNISHED NICKEL" | 49 | 4
--> "Brand#11" | "LARGE PLATED TIN" | 23 | 4
--> "Brand#11" | "MEDIUM ANODIZED BRASS" | 45 | 4
--> "Brand#11" | "MEDIUM BRUSHED BRASS" | 45 | 4
--> "Brand#11" | "PROMO ANODIZED BRASS" | 3 | 4
--> "Brand#11" | "PROMO ANODIZED BRASS" | 49 | 4
--> "Brand#11" | "PROMO ANODIZED TIN" | 45 | 4
--> "Brand#11" | "PROMO BURNISHED BRASS" | 36 | 4
--> "Brand#11" | "SMALL ANODIZED TIN" | 45 | 4
--> "Brand#11" | "SMALL PLATED COPPER" | 45 | 4
--> "Brand#11" | "STANDARD POLISHED NICKEL" | 45 | 4
--> "Brand#11" | "STANDARD POLISHED TIN" | 45 | 4
--> "Brand#12" | "ECONOMY BURNISHED COPPER" | 45 | 4
--> "Brand#12" | "LARGE ANODIZED TIN" | 45 | 4
--> "Brand#12" | "LARGE BURNISHED BRASS" | 19 | 4
--> "Brand#12" | "LARGE PLATED STEEL" | 36 | 4
--> "Brand#12" | "MEDIUM PLATED BRASS" | 23 | 4
--> "Brand#12" | "PROMO BRUSHED COPPER" | 14 | 4
--> "Brand#12" | "PROMO BURNISHED BRASS" | 49 | 4
--> "Brand#12" | "SMALL ANODIZED COPPER" | 23 | 4
--> "Brand#12" | "STANDARD ANODIZED BRASS" | 3 | 4
--> "Brand#12" | "STANDARD BURNISHED TIN" | 23 | 4
--> "Brand#12" | "STANDARD PLATED STEEL" | 36 | 4
--> "Brand#13" | "ECONOMY PLATED STEEL" | 23 | 4
--> "Brand#13" | "ECONOMY POLISHED BRASS" | 9 | 4
--> "Brand#13" | "ECONOMY POLISHED COPPER" | 9 | 4
--> "Brand#13" | "LARGE ANODIZED TIN" | 19 | 4
--> "Brand#13" | "LARGE BURNISHED TIN" | 49 | 4
--> "Brand#13" | "LARGE POLISHED BRASS" | 3 | 4
--> "Brand#13" | "MEDIUM ANODIZED STEEL" | 36 | 4
--> "Brand#13" | "MEDIUM PLATED COPPER" | 19 | 4
--> "Brand#13" | "PROMO BRUSHED COPPER" | 49 | 4
--> "Brand#13" | "PROMO PLATED TIN" | 19 | 4
--> "Brand#13" | "SMALL BRUSHED NICKEL" | 19 | 4
--> "Brand#13" | "SMALL BURNISHED BRASS" | 45 | 4
--> "Brand#14" | "ECONOMY ANODIZED STEEL" | 19 | 4
--> "Brand#14" | "ECONOMY BURNISHED TIN" | 23 | 4
--> "Brand#14" | "ECONOMY PLATED STEEL" | 45 | 4
--> "Brand#14" | "ECONOMY PLATED TIN" | 9 | 4
--> "Brand#14" | "LARGE ANODIZED NICKEL" | 9 | 4
--> "Brand#14" | "LARGE BRUSHED NICKEL" | 45 | 4
--> "Brand#14" | "SMALL ANODIZED NICKEL" | 45 | 4
--> "Brand#14" | "SMALL BURNISHED COPPER" | 14 | 4
--> "Brand#14" | "SMALL BURNISHED TIN" | 23 | 4
--> "Brand#15" | "ECONOMY ANODIZED STEEL" | 36 | 4
--> "Brand#15" | "ECONOMY BRUSHED BRASS" | 36 | 4
--> "Brand#15" | "ECONOMY BURNISHED BRASS" | 14 | 4
--> "Brand#15" | "ECONOMY PLATED STEEL" | 45 | 4
--> "Brand#15" | "LARGE ANODIZED BRASS" | 45 | 4
--> "Brand#15" | "LARGE ANODIZED COPPER" | 3 | 4
--> "Brand#15" | "MEDIUM ANODIZED COPPER" | 9 | 4
--> "Brand#15" | "MEDIUM PLATED TIN" | 9 | 4
--> "Brand#15" | "PROMO POLISHED TIN" | 49 | 4
--> "Brand#15" | "SMALL POLISHED STEEL" | 19 | 4
--> "Brand#15" | "STANDARD BURNISHED STEEL" | 45 | 4
--> "Brand#15" | "STANDARD PLATED NICKEL" | 19 | 4
--> "Brand#15" | "STANDARD PLATED TIN" | 3 | 4
--> "Brand#21" | "ECONOMY ANODIZED STEEL" | 19 | 4
--> "Brand#21" | "ECONOMY BRUSHED TIN" | 49 | 4
--> "Brand#21" | "LARGE BURNISHED COPPER" | 19 | 4
--> "Brand#21" | "MEDIUM ANODIZED TIN" | 9 | 4
--> "Brand#21" | "MEDIUM BURNISHED STEEL" | 23 | 4
--> "Brand#21" | "PROMO BRUSHED STEEL" | 23 | 4
--> "Brand#21" | "PROMO BURNISHED COPPER" | 19 | 4
--> "Brand#21" | "STANDARD PLATED BRASS" | 49 | 4
--> "Brand#21" | "STANDARD POLISHED TIN" | 36 | 4
--> "Brand#22" | "ECONOMY BURNISHED NICKEL" | 19 | 4
--> "Brand#22" | "LARGE ANODIZED STEEL" | 3 | 4
--> "Brand#22" | "LARGE BURNISHED STEEL" | 23 | 4
--> "Brand#22" | "LARGE BURNISHED STEEL" | 45 | 4
--> "Brand#22" | "LARGE BURNISHED TIN" | 45 | 4
--> "Brand#22" | "LARGE POLISHED NICKEL" | 19 | 4
--> "Brand#22" | "MEDIUM ANODIZED TIN" | 9 | 4
--> "Brand#22" | "MEDIUM BRUSHED BRASS" | 14 | 4
--> "Brand#22" | "MEDIUM BRUSHED COPPER" | 3 | 4
--> "Brand#22" | "MEDIUM BRUSHED COPPER" | 45 | 4
--> "Brand#22" | "MEDIUM BURNISHED TIN" | 19 | 4
--> "Brand#22" | "MEDIUM BURNISHED TIN" | 23 | 4
--> "Brand#22" | "MEDIUM PLATED BRASS" | 49 | 4
--> "Brand#22" | "PROMO BRUSHED BRASS" | 9 | 4
--> "Brand#22" | "PROMO BRUSHED STEEL" | 36 | 4
--> "Brand#22" | "SMALL BRUSHED NICKEL" | 3 | 4
--> "Brand#22" | "SMALL BURNISHED STEEL" | 23 | 4
--> "Brand#22" | "STANDARD PLATED NICKEL" | 3 | 4
--> "Brand#22" | "STANDARD PLATED TIN" | 19 | 4
--> "Brand#23" | "ECONOMY BRUSHED COPPER" | 9 | 4
--> "Brand#23" | "LARGE ANODIZED COPPER" | 14 | 4
--> "Brand#23" | "LARGE PLATED BRASS" | 49 | 4
--> "Brand#23" | "MEDIUM BRUSHED NICKEL" | 3 | 4
--> "Brand#23" | "PROMO ANODIZED COPPER" | 19 | 4
--> "Brand#23" | "PROMO BURNISHED COPPER" | 14 | 4
--> "Brand#23" | "PROMO POLISHED BRASS" | 14 | 4
--> "Brand#23" | "SMALL BRUSHED BRASS" | 49 | 4
--> "Brand#23" | "SMALL BRUSHED COPPER" | 45 | 4
--> "Brand#23" | "SMALL BURNISHED COPPER" | 49 | 4
--> "Brand#23" | "SMALL PLATED BRASS" | 36 | 4
--> "Brand#23" | "SMALL POLISHED BRASS" | 9 | 4
--> "Brand#23" | "STANDARD BRUSHED TIN" | 3 | 4
--> "Brand#23" | "STANDARD PLATED BRASS" | 9 | 4
--> "Brand#23" | "STANDARD PLATED STEEL" | 36 | 4
--> "Brand#23" | "STANDARD PLATED TIN" | 19 | 4
--> "Brand#24" | "ECONOMY BRUSHED BRASS" | 36 | 4
--> "Brand#24" | "ECONOMY PLATED COPPER" | 36 | 4
--> "Brand#24" | "LARGE PLATED NICKEL" | 36 | 4
--> "Brand#24" | "MEDIUM PLATED STEEL" | 19 | 4
--> "Brand#24" | "PROMO POLISHED BRASS" | 14 | 4
--> "Brand#24" | "SMALL ANODIZED COPPER" | 3 | 4
--> "Brand#24" | "STANDARD BRUSHED BRASS" | 14 | 4
--> "Brand#24" | "STANDARD BRUSHED STEEL" | 14 | 4
--> "Brand#24" | "STANDARD POLISHED NICKEL" | 14 | 4
--> "Brand#25" | "ECONOMY BURNISHED TIN" | 19 | 4
--> "Brand#25" | "ECONOMY PLATED NICKEL" | 23 | 4
--> "Brand#25" | "LARGE ANODIZED NICKEL" | 23 | 4
--> "Brand#25" | "LARGE BRUSHED NICKEL" | 19 | 4
--> "Brand#25" | "LARGE BURNISHED TIN" | 49 | 4
--> "Brand#25" | "MEDIUM BURNISHED NICKEL" | 49 | 4
--> "Brand#25" | "MEDIUM PLATED BRASS" | 45 | 4
--> "Brand#25" | "PROMO ANODIZED TIN" | 3 | 4
--> "Brand#25" | "PROMO BURNISHED COPPER" | 45 | 4
--> "Brand#25" | "PROMO PLATED NICKEL" | 3 | 4
--> "Brand#25" | "SMALL BURNISHED COPPER" | 3 | 4
--> "Brand#25" | "SMALL PLATED TIN" | 36 | 4
--> "Brand#25" | "STANDARD ANODIZED TIN" | 9 | 4
--> "Brand#25" | "STANDARD PLATED NICKEL" | 36 | 4
--> "Brand#31" | "ECONOMY BURNISHED COPPER" | 36 | 4
--> "Brand#31" | "ECONOMY PLATED STEEL" | 23 | 4
--> "Brand#31" | "LARGE PLATED NICKEL" | 14 | 4
--> "Brand#31" | "MEDIUM BURNISHED COPPER" | 3 | 4
--> "Brand#31" | "MEDIUM PLATED TIN" | 36 | 4
--> "Brand#31" | "PROMO ANODIZED NICKEL" | 9 | 4
--> "Brand#31" | "PROMO POLISHED TIN" | 23 | 4
--> "Brand#31" | "SMALL ANODIZED COPPER" | 3 | 4
--> "Brand#31" | "SMALL ANODIZED COPPER" | 45 | 4
--> "Brand#31" | "SMALL BRUSHED NICKEL" | 23 | 4
--> "Brand#31" | "SMALL PLATED COPPER" | 36 | 4
--> "Brand#32" | "ECONOMY ANODIZED COPPER" | 36 | 4
--> "Brand#32" | "ECONOMY PLATED COPPER" | 9 | 4
--> "Brand#32" | "LARGE ANODIZED STEEL" | 14 | 4
--> "Brand#32" | "MEDIUM ANODIZED STEEL" | 49 | 4
--> "Brand#32" | "MEDIUM BURNISHED BRASS" | 9 | 4
--> "Brand#32" | "MEDIUM BURNISHED BRASS" | 49 | 4
--> "Brand#32" | "PROMO BRUSHED STEEL" | 23 | 4
--> "Brand#32" | "PROMO BURNISHED TIN" | 45 | 4
--> "Brand#32" | "SMALL ANODIZED TIN" | 9 | 4
--> "Brand#32" | "SMALL BRUSHED COPPER" | 3 | 4
--> "Brand#32" | "SMALL PLATED COPPER" | 45 | 4
--> "Brand#32" | "SMALL POLISHED STEEL" | 36 | 4
--> "Brand#32" | "SMALL POLISHED TIN" | 45 | 4
--> "Brand#32" | "STANDARD PLATED STEEL" | 36 | 4
--> "Brand#33" | "ECONOMY BURNISHED COPPER" | 14 | 4
--> "Brand#33" | "ECONOMY POLISHED BRASS" | 14 | 4
--> "Brand#33" | "LARGE BRUSHED TIN" | 36 | 4
--> "Brand#33" | "MEDIUM ANODIZED BRASS" | 3 | 4
--> "Brand#33" | "MEDIUM BURNISHED COPPER" | 14 | 4
--> "Brand#33" | "MEDIUM PLATED STEEL" | 49 | 4
--> "Brand#33" | "PROMO PLATED STEEL" | 49 | 4
--> "Brand#33" | "PROMO PLATED TIN" | 49 | 4
--> "Brand#33" | "PROMO POLISHED STEEL" | 9 | 4
--> "Brand#33" | "SMALL ANODIZED COPPER" | 23 | 4
--> "Brand#33" | "SMALL BRUSHED STEEL" | 3 | 4
--> "Brand#33" | "SMALL BURNISHED NICKEL" | 3 | 4
--> "Brand#33" | "STANDARD PLATED NICKEL" | 36 | 4
--> "Brand#34" | "ECONOMY ANODIZED TIN" | 49 | 4
--> "Brand#34" | "LARGE ANODIZED BRASS" | 23 | 4
--> "Brand#34" | "LARGE BRUSHED COPPER" | 23 | 4
--> "Brand#34" | "LARGE BURNISHED TIN" | 49 | 4
--> "Brand#34" | "LARGE PLATED BRASS" | 45 | 4
--> "Brand#34" | "MEDIUM BRUSHED COPPER" | 9 | 4
--> "Brand#34" | "MEDIUM BRUSHED TIN" | 14 | 4
--> "Brand#34" | "MEDIUM BURNISHED NICKEL" | 3 | 4
--> "Brand#34" | "SMALL ANODIZED STEEL" | 23 | 4
--> "Brand#34" | "SMALL BRUSHED TIN" | 9 | 4
--> "Brand#34" | "SMALL PLATED BRASS" | 14 | 4
--> "Brand#34" | "STANDARD ANODIZED NICKEL" | 36 | 4
--> "Brand#34" | "STANDARD BRUSHED TIN" | 19 | 4
--> "Brand#34" | "STANDARD BURNISHED TIN" | 23 | 4
--> "Brand#34" | "STANDARD PLATED NICKEL" | 36 | 4
--> "Brand#35" | "PROMO BURNISHED BRASS" | 3 | 4
--> "Brand#35" | "PROMO BURNISHED STEEL" | 14 | 4
--> "Brand#35" | "PROMO PLATED BRASS" | 19 | 4
--> "Brand#35" | "STANDARD ANODIZED NICKEL" | 14 | 4
--> "Brand#35" | "STANDARD ANODIZED STEEL" | 23 | 4
--> "Brand#35" | "STANDARD BRUSHED BRASS" | 3 | 4
--> "Brand#35" | "STANDARD BRUSHED NICKEL" | 49 | 4
--> "Brand#35" | "STANDARD PLATED STEEL" | 14 | 4
--> "Brand#41" | "MEDIUM ANODIZED NICKEL" | 9 | 4
--> "Brand#41" | "MEDIUM BRUSHED TIN" | 9 | 4
--> "Brand#41" | "MEDIUM PLATED STEEL" | 19 | 4
--> "Brand#41" | "PROMO ANODIZED NICKEL" | 9 | 4
--> "Brand#41" | "SMALL ANODIZED STEEL" | 45 | 4
--> "Brand#41" | "SMALL POLISHED COPPER" | 14 | 4
--> "Brand#41" | "STANDARD ANODIZED NICKEL" | 9 | 4
--> "Brand#41" | "STANDARD ANODIZED TIN" | 36 | 4
--> "Brand#41" | "STANDARD ANODIZED TIN" | 49 | 4
--> "Brand#41" | "STANDARD BRUSHED TIN" | 45 | 4
--> "Brand#41" | "STANDARD PLATED TIN" | 49 | 4
--> "Brand#42" | "ECONOMY BRUSHED COPPER" | 14 | 4
--> "Brand#42" | "LARGE ANODIZED NICKEL" | 49 | 4
--> "Brand#42" | "MEDIUM PLATED TIN" | 45 | 4
--> "Brand#42" | "PROMO BRUSHED STEEL" | 19 | 4
--> "Brand#42" | "PROMO BURNISHED TIN" | 49 | 4
--> "Brand#42" | "PROMO PLATED STEEL" | 19 | 4
--> "Brand#42" | "PROMO PLATED STEEL" | 45 | 4
--> "Brand#42" | "STANDARD BURNISHED NICKEL" | 49 | 4
--> "Brand#42" | "STANDARD PLATED COPPER" | 19 | 4
--> "Brand#43" | "ECONOMY ANODIZED COPPER" | 19 | 4
--> "Brand#43" | "ECONOMY ANODIZED NICKEL" | 49 | 4
--> "Brand#43" | "ECONOMY PLATED TIN" | 19 | 4
--> "Brand#43" | "ECONOMY POLISHED TIN" | 45 | 4
--> "Brand#43" | "LARGE BURNISHED COPPER" | 3 | 4
--> "Brand#43" | "LARGE POLISHED TIN" | 45 | 4
--> "Brand#43" | "MEDIUM ANODIZED BRASS" | 14 | 4
--> "Brand#43" | "MEDIUM ANODIZED COPPER" | 36 | 4
--> "Brand#43" | "MEDIUM ANODIZED COPPER" | 49 | 4
--> "Brand#43" | "MEDIUM BURNISHED TIN" | 23 | 4
--> "Brand#43" | "PROMO BRUSHED BRASS" | 36 | 4
--> "Brand#43" | "PROMO BURNISHED STEEL" | 3 | 4
--> "Brand#43" | "PROMO POLISHED BRASS" | 19 | 4
--> "Brand#43" | "SMALL BRUSHED NICKEL" | 9 | 4
--> "Brand#43" | "SMALL POLISHED STEEL" | 19 | 4
--> "Brand#43" | "STANDARD ANODIZED BRASS" | 3 | 4
--> "Brand#43" | "STANDARD PLATED TIN" | 14 | 4
--> "Brand#44" | "ECONOMY ANODIZED NICKEL" | 36 | 4
--> "Brand#44" | "ECONOMY POLISHED NICKEL" | 23 | 4
--> "Brand#44" | "LARGE ANODIZED BRASS" | 19 | 4
--> "Brand#44" | "LARGE BRUSHED TIN" | 3 | 4
--> "Brand#44" | "MEDIUM BRUSHED STEEL" | 19 | 4
--> "Brand#44" | "MEDIUM BURNISHED COPPER" | 45 | 4
--> "Brand#44" | "MEDIUM BURNISHED NICKEL" | 23 | 4
--> "Brand#44" | "MEDIUM PLATED COPPER" | 14 | 4
--> "Brand#44" | "SMALL ANODIZED COPPER" | 23 | 4
--> "Brand#44" | "SMALL ANODIZED TIN" | 45 | 4
--> "Brand#44" | "SMALL PLATED COPPER" | 19 | 4
--> "Brand#44" | "STANDARD ANODIZED COPPER" | 3 | 4
--> "Brand#44" | "STANDARD ANODIZED NICKEL" | 36 | 4
--> "Brand#51" | "ECONOMY ANODIZED STEEL" | 9 | 4
--> "Brand#51" | "ECONOMY PLATED NICKEL" | 49 | 4
--> "Brand#51" | "ECONOMY POLISHED COPPER" | 9 | 4
--> "Brand#51" | "ECONOMY POLISHED STEEL" | 49 | 4
--> "Brand#51" | "LARGE BURNISHED BRASS" | 19 | 4
--> "Brand#51" | "LARGE POLISHED STEEL" | 19 | 4
--> "Brand#51" | "MEDIUM ANODIZED TIN" | 14 | 4
--> "Brand#51" | "PROMO BRUSHED BRASS" | 23 | 4
--> "Brand#51" | "PROMO POLISHED STEEL" | 49 | 4
--> "Brand#51" | "SMALL BRUSHED TIN" | 36 | 4
--> "Brand#51" | "SMALL POLISHED STEEL" | 49 | 4
--> "Brand#51" | "STANDARD BRUSHED COPPER" | 3 | 4
--> "Brand#51" | "STANDARD BRUSHED NICKEL" | 19 | 4
--> "Brand#51" | "STANDARD BURNISHED COPPER" | 19 | 4
--> "Brand#52" | "ECONOMY ANODIZED BRASS" | 14 | 4
--> "Brand#52" | "ECONOMY ANODIZED COPPER" | 36 | 4
--> "Brand#52" | "ECONOMY BURNISHED NICKEL" | 19 | 4
--> "Brand#52" | "ECONOMY BURNISHED STEEL" | 36 | 4
--> "Brand#52" | "ECONOMY PLATED TIN" | 23 | 4
--> "Brand#52" | "LARGE BRUSHED NICKEL" | 19 | 4
--> "Brand#52" | "LARGE BURNISHED TIN" | 45 | 4
--> "Brand#52" | "LARGE PLATED STEEL" | 9 | 4
--> "Brand#52" | "LARGE PLATED TIN" | 9 | 4
--> "Brand#52" | "LARGE POLISHED NICKEL" | 36 | 4
--> "Brand#52" | "MEDIUM BURNISHED TIN" | 45 | 4
--> "Brand#52" | "SMALL ANODIZED NICKEL" | 36 | 4
--> "Brand#52" | "SMALL ANODIZED STEEL" | 9 | 4
--> "Brand#52" | "SMALL BRUSHED STEEL" | 23 | 4
--> "Brand#52" | "SMALL BURNISHED NICKEL" | 14 | 4
--> "Brand#52" | "STANDARD POLISHED STEEL" | 19 | 4
--> "Brand#53" | "LARGE BURNISHED NICKEL" | 23 | 4
--> "Brand#53" | "LARGE PLATED BRASS" | 9 | 4
--> "Brand#53" | "LARGE PLATED STEEL" | 49 | 4
--> "Brand#53" | "MEDIUM BRUSHED COPPER" | 3 | 4
--> "Brand#53" | "MEDIUM BRUSHED STEEL" | 45 | 4
--> "Brand#53" | "SMALL BRUSHED BRASS" | 36 | 4
--> "Brand#53" | "STANDARD PLATED STEEL" | 45 | 4
--> "Brand#54" | "ECONOMY ANODIZED BRASS" | 9 | 4
--> "Brand#54" | "ECONOMY BRUSHED TIN" | 19 | 4
--> "Brand#54" | "ECONOMY POLISHED BRASS" | 49 | 4
--> "Brand#54" | "LARGE ANODIZED BRASS" | 49 | 4
--> "Brand#54" | "LARGE BURNISHED BRASS" | 49 | 4
--> "Brand#54" | "LARGE BURNISHED TIN" | 14 | 4
--> "Brand#54" | "LARGE POLISHED BRASS" | 19 | 4
--> "Brand#54" | "MEDIUM BURNISHED STEEL" | 3 | 4
--> "Brand#54" | "SMALL BURNISHED STEEL" | 19 | 4
--> "Brand#54" | "SMALL PLATED BRASS" | 23 | 4
--> "Brand#54" | "SMALL PLATED TIN" | 14 | 4
--> "Brand#55" | "LARGE BRUSHED NICKEL" | 9 | 4
--> "Brand#55" | "LARGE PLATED TIN" | 9 | 4
--> "Brand#55" | "LARGE POLISHED STEEL" | 36 | 4
--> "Brand#55" | "MEDIUM BRUSHED TIN" | 45 | 4
--> "Brand#55" | "PROMO BRUSHED STEEL" | 36 | 4
--> "Brand#55" | "PROMO BURNISHED STEEL" | 14 | 4
--> "Brand#55" | "SMALL PLATED COPPER" | 45 | 4
--> "Brand#55" | "STANDARD ANODIZED BRASS" | 36 | 4
--> "Brand#55" | "STANDARD BRUSHED COPPER" | 3 | 4
--> "Brand#55" | "STANDARD BRUSHED STEEL" | 19 | 4

-- Q17
select sum(l_extendedprice) / 7.0 as avg_yearly
from lineitem, part
where p_partkey = l_partkey and p_brand = 'Brand#23' and p_container = 'MED BOX'
  and l_quantity < (select 0.2 * avg(l_quantity) from lineitem where l_partkey = p_partkey);
--> avg_yearly: decimal(30,6)
--> NULL

-- Q18
select c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice, sum(l_quantity)
from customer, orders, lineitem
where o_orderkey in (select l_orderkey from lineitem group by l_orderkey having sum(l_quantity) > 300)
  and c_custkey = o_custkey and o_orderkey = l_orderkey
group by c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice
order by o_totalprice desc, o_orderdate
limit 100;
--> c_name: string | c_custkey: bigint | o_orderkey: bigint | o_orderdate: date | o_totalprice: decimal(15,2) | sum(l_quantity): decimal(25,2)
--> "Customer#000000667" | 667 | 29158 | 1995-10-21 | 439687.23 | 305.00
--> "Customer#000000178" | 178 | 6882 | 1997-04-09 | 422359.65 | 303.00

-- Q19
select sum(l_extendedprice * (1 - l_discount)) as revenue
from lineitem, part
where (p_partkey = l_partkey and p_brand = 'Brand#12'
    and p_container in ('SM CASE', 'SM BOX', 'SM PACK', 'SM PKG')
    and l_quantity >= 1 and l_quantity <= 1 + 10 and p_size between 1 and 5
    and l_shipmode in ('AIR', 'AIR REG') and l_shipinstruct = 'DELIVER IN PERSON')
  or (p_partkey = l_partkey and p_brand = 'Brand#23'
    and p_container in ('MED BAG', 'MED BOX', 'MED PKG', 'MED PACK')
    and l_quantity >= 10 and l_quantity <= 10 + 10 and p_size between 1 and 10
    and l_shipmode in ('AIR', 'AIR REG') and l_shipinstruct = 'DELIVER IN PERSON')
  or (p_partkey = l_partkey and p_brand = 'Brand#34'
    and p_container in ('LG CASE', 'LG BOX', 'LG PACK', 'LG PKG')
    and l_quantity >= 20 and l_quantity <= 20 + 10 and p_size between 1 and 15
    and l_shipmode in ('AIR', 'AIR REG') and l_shipinstruct = 'DELIVER IN PERSON');
--> revenue: decimal(38,4)
--> 22923.0280

-- Q20
select s_name, s_address
from supplier, nation
where s_suppkey in (
    select ps_suppkey
    from partsupp
    where ps_partkey in (select p_partkey from part where p_name like 'forest%')
      and ps_availqty > (
        select 0.5 * sum(l_quantity)
        from lineitem
        where l_partkey = ps_partkey and l_suppkey = ps_suppkey
          and l_shipdate >= date '1994-01-01'
          and l_shipdate < date '1994-01-01' + interval '1' year))
  and s_nationkey = n_nationkey and n_name = 'CANADA'
order by s_name;
--> s_name: string | s_address: string
--> "Supplier#000000013" | "HK71HQyWoqRWOX8GI FpgAifW,2PoH"

-- Q21
select s_name, count(*) as numwait
from supplier, lineitem l1, orders, nation
where s_suppkey = l1.l_suppkey and o_orderkey = l1.l_orderkey and o_orderstatus = 'F'
  and l1.l_receiptdate > l1.l_commitdate
  and exists (
    select * from lineitem l2 where l2.l_orderkey = l1.l_orderkey and l2.l_suppkey <> l1.l_suppkey)
  and not exists (
    select * from lineitem l3
    where l3.l_orderkey = l1.l_orderkey and l3.l_suppkey <> l1.l_suppkey
      and l3.l_receiptdate > l3.l_commitdate)
  and s_nationkey = n_nationkey and n_name = 'SAUDI ARABIA'
group by s_name
order by numwait desc, s_name
limit 100;
--> s_name: string | numwait: bigint
--> "Supplier#000000074" | 9

-- Q22
select cntrycode, count(*) as numcust, sum(c_acctbal) as totacctbal
from (
  select substring(c_phone from 1 for 2) as cntrycode, c_acctbal
  from customer
  where substring(c_phone from 1 for 2) in ('13', '31', '23', '29', '30', '18', '17')
    and c_acctbal > (
      select avg(c_acctbal)
      from customer
      where c_acctbal > 0.00
        and substring(c_phone from 1 for 2) in ('13', '31', '23', '29', '30', '18', '17'))
    and not exists (select * from orders where o_custkey = c_custkey)) as custsale
group by cntrycode
order by cntrycode;
--> cntrycode: string | numcust: bigint | totacctbal: decimal(25,2)
--> "13" | 10 | 75359.29
--> "17" | 8 | 62288.98
--> "18" | 14 | 111072.45
--> "23" | 5 | 40458.86
--> "29" | 11 | 88722.85
--> "30" | 17 | 122189.33
--> "31" | 8 | 66313.16
