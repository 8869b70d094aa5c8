"""Prints a statement's rows as a table, CSV or JSON."""

import base64
import datetime as dt
import math
import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
import pyarrow as pa

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow_schema
from lochan.core.errors import Unsupported
from lochan.plan import relations as rel
from lochan.plan.catalog_commands import SetTimeZone
from lochan.plan.commands import Command, Set
from lochan.plan.expressions import Attribute, Cast, Expression, FunctionCall, Literal
from lochan.session.display import display_rows, format_table
from lochan.session.session import Session

_json = msgspec.json.Encoder(decimal_format="number")
_OPAQUE = t.VariantType | t.YearMonthIntervalType | t.DayTimeIntervalType | t.CalendarIntervalType
_NEEDS_QUOTES = re.compile(r'^$|[,"\r\n]')


def print_result(session: Session, plan: rel.Relation | Command, format: str) -> None:
    if isinstance(plan, Command):
        result = session.execute(plan)
        # So that the output of a script, piped to a program, is its queries' rows alone.
        reports_work = isinstance(plan, SetTimeZone) or (isinstance(plan, Set) and bool(plan.value))
        reports_work |= result.schema.names[:1] == ["num_affected_rows"]
        if not result.schema.fields or (reports_work and format != "table"):
            return
        rows = pa.Table.from_batches(list(result.batches), to_arrow_schema(result.schema))
        plan = rel.LocalData(rows, result.schema)
    if format == "table":
        names, cells = display_rows(session, plan)
        sys.stdout.write(format_table(names, list(cells)))
    else:
        sys.stdout.writelines((_csv_lines if format == "csv" else _json_lines)(session, plan))
    sys.stdout.flush()


def _by_position(query: rel.Relation, count: int) -> tuple[rel.Relation, list[Expression]]:
    """A result's names may repeat."""
    names = tuple(f"c{index}" for index in range(count))
    return rel.ToDF(query, names), [Attribute((name,)) for name in names]


def _csv_lines(session: Session, query: rel.Relation) -> Iterator[str]:
    """NULL is nothing, and the empty string is `""`, as Spark writes them."""

    def line(cells: Iterable[str | None]) -> str:
        return ",".join(map(_csv_cell, cells)) + "\n"

    names = session.schema(query).names
    numbered, columns = _by_position(query, len(names))
    batches = session.execute(rel.Project(numbered, tuple(map(_text, columns)))).batches
    yield line(names)
    for batch in batches:
        yield from map(line, zip(*(column.to_pylist() for column in batch), strict=True))


def _text(column: Expression) -> Expression:
    present = FunctionCall("isnotnull", (column,))
    return FunctionCall("when", (present, FunctionCall("toprettystring", (column,))))


def _csv_cell(text: str | None) -> str:
    if text is None:
        return ""
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _json_lines(session: Session, query: rel.Relation) -> Iterator[str]:
    from lochan.core.zones import parse_zone

    result = session.execute(query)
    fields = result.schema.fields
    numbered, columns = _by_position(query, len(fields))
    prepared = [_for_json(one, field.type) for one, field in zip(columns, fields, strict=True)]
    if prepared != columns:  # the query has not run yet
        result = session.execute(rel.Project(numbered, tuple(prepared)))
    zone = parse_zone(session.settings.time_zone)

    def plain(value: Any, data_type: t.DataType) -> Any:
        match data_type:
            case _ if value is None:
                return None
            case t.FloatType() | t.DoubleType():
                if math.isfinite(value := float(value)):
                    return value
                return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
            case t.BinaryType():
                return base64.b64encode(value).decode()
            case t.TimestampType():
                return value.astimezone(zone or dt.UTC)
            case t.ArrayType(element):
                return [plain(item, element) for item in value]
            case t.MapType(key, item):
                return {str(plain(k, key)): plain(v, item) for k, v in value}
            case t.StructType(fields):
                return {field.name: plain(value[field.name], field.type) for field in fields}
        return value

    def members(field: t.StructField, column: pa.Array) -> list[str]:
        key, is_json = _json.encode(field.name).decode(), _needs_to_json(field.type)
        try:
            values = column.to_pylist()
            texts = [
                v[1:-1] if is_json else _json.encode(plain(v, field.type)).decode() for v in values
            ]
        except OverflowError:
            feature = f"a year outside 1 to 9999 in --format json, as {key} has"
            raise Unsupported(feature, "Cast it to a string, or use --format csv.") from None
        return [f"{key}:{text}" for text in texts]

    for batch in result.batches:
        rows = zip(*map(members, fields, batch), strict=True)
        yield from (f"{{{','.join(row)}}}\n" for row in rows)


def _needs_to_json(data_type: t.DataType) -> bool:
    """Whether Python's value would show only how it is stored, or lose a field."""
    return any(
        len(set(one.names)) < len(one.fields)
        if isinstance(one, t.StructType)
        else isinstance(one, _OPAQUE)
        for one in t.nested_types(data_type)
    )


def _for_json(column: Expression, data_type: t.DataType) -> Expression:
    if _needs_to_json(data_type):  # in an array, since Spark's function takes no bare value
        option = tuple(Literal(word, t.STRING) for word in ("ignoreNullFields", "false"))
        arguments = FunctionCall("array", (column,)), FunctionCall("map", option)
        return FunctionCall("to_json", arguments)
    # Widened to a double, a float would show digits that it does not have.
    shown = t.transform_type(data_type, lambda one: t.STRING if one == t.FLOAT else one)
    return column if shown == data_type else Cast(column, shown)
