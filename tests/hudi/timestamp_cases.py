"""Values, the timestamp key generator's options, and the paths that real Hudi gives them."""

from tests.hudi.support import options

TIMESTAMP = "org.apache.hudi.keygen.TimestampBasedKeyGenerator"
ISO = "yyyy-MM-dd'T'HH:mm:ssZ,yyyy-MM-dd'T'HH:mm:ss.SSSZ,yyyyMMdd"

CASES = [
    (
        ["1578283932000L", "-1", "null"],
        "EPOCHMILLISECONDS",
        {"output.dateformat": "yyyy-MM-dd hh a/'w'ww E D yy MMM SS", "timezone": "GMT+8:00"},
        [
            "2020-01-06 12 PM/w02 Mon 6 20 Jan 00",
            "1970-01-01 07 AM/w01 Thu 1 70 Jan 99",
            "1970-01-01 08 AM/w01 Thu 1 70 Jan 00",
        ],
    ),
    (
        ["date'2020-02-29'", "null"],
        "SCALAR",
        {"output.dateformat": "yyyy/M/d", "timestamp.scalar.time.unit": "days", "timezone": "UTC"},
        ["2020/2/29", "1970/1/2"],
    ),
    (
        ["timestamp'2021-11-07 06:30:00.5Z'"],
        "SCALAR",
        {
            "timestamp.scalar.time.unit": "microseconds",
            "output.dateformat": "yyyyMMddHHmm",
            "timezone": "America/New_York",
        },
        ["202111070130"],
    ),
    (
        ["'2020-04-01T13:01:33.428Z'", "'2020-04-01T13:01:33-05:00'", "'20200401'", "null"],
        "DATE_STRING",
        {
            "input.dateformat": ISO,
            "output.dateformat": "yyyyMMddHH",
            "input.timezone": "Asia/Tokyo",
            "output.timezone": "UTC",
        },
        ["2020040113", "2020040118", "2020033115", "1970010100"],
    ),
    (
        ["'2020-04-01T23:01:33-0500'", "'2020-01-06 12:12:12'"],
        "DATE_STRING",
        {
            "input.dateformat": "yyyy-MM-dd'T'HH:mm:ssZ,yyyy-MM-dd hh:mm:ss",
            "output.dateformat": "yyyy/MM/dd/HH",
        },
        ["2020/04/01/23", "2020/01/06/00"],
    ),
]


def query(values, ts=1):
    listed = ", ".join(f"({key}, {ts}, {value})" for key, value in enumerate(values))
    return f"select * from values {listed} v(id, ts, p)"


def timed(kind, more):
    named = {f"hoodie.keygen.timebased.{k}": v for k, v in {"timestamp.type": kind, **more}.items()}
    return options(partition="p", keygenerator_class=TIMESTAMP) | named
