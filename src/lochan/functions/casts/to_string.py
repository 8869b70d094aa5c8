"""Values as text, the way Java and Spark print them."""

from msgspec import Struct

from lochan.core import types as t
from lochan.core.errors import Unsupported
from lochan.functions.casts.intervals import calendar_text, interval_text
from lochan.functions.casts.nested import get_field, over
from lochan.functions.casts.rules import parts
from lochan.functions.zones import to_local
from lochan.plan.typed import Call, Expression


class Printer(Struct, frozen=True):
    """`pretty` is for `show()`. Unless `plain`, a tiny decimal has an exponent."""

    zone: str
    plain: bool
    pretty: bool = False

    def text(self, value: Expression) -> Expression:
        """NULL stays NULL."""
        if value.type == t.STRING:
            return value
        if value.type == t.TIMESTAMP:
            local = to_local(value, self.zone)
            template = f"invoke(lambda moment: {_timestamp('moment')}, $0)"
            return Call(t.STRING, value.nullable, "to_string", template, (local,))
        inner: list[Expression] = [over(*part, self.part) for part in self._elements(value.type)]
        match value.type:
            case t.ArrayType():
                template = f"'[' || {_joined('list_transform($0, $1)')} || ']'"
            case t.MapType():
                both = "list_transform(map_keys($0), $1), list_transform(map_values($0), $2)"
                entries = f"list_transform(list_zip({both}), lambda e: e[1] || ' -> ' || e[2])"
                template = f"CASE WHEN $0 IS NOT NULL THEN '{{' || {_joined(entries)} || '}}' END"
            case t.StructType(fields):
                inner = [self.part(get_field(value, index)) for index in range(len(fields))]
                listed = "".join(f"${i + 1}, ', ', " for i in range(len(fields)))
                listed = listed.removesuffix("', ', ")
                template = f"CASE WHEN $0 IS NOT NULL THEN concat('{{', {listed}'}}') END"
            case _:
                template = self._atomic(value.type)
        name = "to_string" if inner else "cast"
        return Call(t.STRING, value.nullable, name, template, (value, *inner))

    def part(self, value: Expression) -> Expression:
        """NULL becomes a word."""
        template = f"coalesce($0, '{'NULL' if self.pretty else 'null'}')"
        return Call(t.STRING, False, "to_string", template, (self.text(value),))

    @staticmethod
    def _elements(data_type: t.DataType) -> list[tuple[t.DataType, bool]]:
        return [] if isinstance(data_type, t.StructType) else parts(data_type)

    def _atomic(self, source: t.DataType) -> str:
        match source:
            case t.FloatType() | t.DoubleType():
                return _floating(source)
            case t.DecimalType():
                return _decimal(source, self.plain)
            case t.BinaryType() if self.pretty:
                return r"'[' || rtrim(regexp_replace(hex($0), '..', '\0 ', 'g')) || ']'"
            case t.BinaryType():
                return "decode($0, 'replace')"
            case t.DateType():
                return _dated("$0", "'-%m-%d'", "strftime({})")
            case t.TimestampNTZType():
                return _timestamp("$0")
            case t.YearMonthIntervalType() | t.DayTimeIntervalType():
                return interval_text(source)
            case t.CalendarIntervalType():
                return calendar_text()
            case t.VariantType():
                raise Unsupported("VARIANT as text")
        return "$0::VARCHAR"


def _joined(strings: str) -> str:
    return f"array_to_string({strings}, ', ')"


def _floating(source: t.DataType) -> str:
    """DuckDB finds the same shortest digits as Java, and lays them out by other rules."""
    exponent = (
        "CASE WHEN contains(s, 'e') THEN split_part(s, 'e', 2)::INTEGER"
        " WHEN s LIKE '0.%' THEN -4 ELSE strpos(s, '.') - 2 END"
    )
    digits = "trim(replace(split_part(s, 'e', 1), '.', ''), '0')"
    mantissa = f"left({digits}, 1) || '.' || coalesce(nullif(substr({digits}, 2), ''), '0')"
    smallest = "'5e-324' THEN '4.9E-324'" if source == t.DOUBLE else "'1e-45' THEN '1.4E-45'"
    scientific = (
        f"CASE s WHEN 'nan' THEN 'NaN' WHEN 'inf' THEN 'Infinity' WHEN {smallest}"
        f" ELSE {mantissa} || 'E' || {exponent} END"
    )
    return (
        "CASE WHEN abs($0) >= 1e-3 AND abs($0) < 1e7 OR $0 = 0 THEN $0::VARCHAR ELSE"
        f" CASE WHEN $0 < 0 THEN '-' ELSE '' END || invoke(lambda s: {scientific},"
        " abs($0)::VARCHAR) END"
    )


def _decimal(source: t.DecimalType, plain: bool) -> str:
    text = "$0::VARCHAR"
    if source.precision == source.scale:  # DuckDB then leaves out the zero
        text = f"replace({text}, '.', '0.')"
    if plain or source.scale <= 6:
        return text
    digits = "coalesce(nullif(ltrim($0::VARCHAR, '-0.'), ''), '0')"
    scientific = (
        f"left(s, 1) || rtrim('.' || substr(s, 2), '.') || 'E' || (length(s) - {source.scale + 1})"
    )
    return (
        "CASE WHEN abs($0) < 0.000001 THEN CASE WHEN $0 < 0 THEN '-' ELSE '' END"
        f" || invoke(lambda s: {scientific}, {digits}) ELSE {text} END"
    )


def _timestamp(value: str) -> str:
    return _dated(value, "'-%m-%d %H:%M:%S.%f'", "rtrim(rtrim(strftime({}), '0'), '.')")


def _dated(value: str, pattern: str, after_year: str) -> str:
    year = f"year({value})"
    signed = f"CASE WHEN {year} = 0 THEN '0000' ELSE printf('%+05d', {year}) END"
    return (
        f"CASE WHEN {value} >= '0001-01-01' AND {value} < '10000-01-01' THEN {value}::VARCHAR"
        f" ELSE {signed} || {after_year.format(f'{value}, {pattern}')} END"
    )
