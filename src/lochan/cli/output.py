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
from lochan.plan import relations as rel
from lochan.plan.catalog_commands import SetTimeZone
from lochan.plan.commands import Command, Set
from lochan.plan.expressions import Attribute, Expression, FunctionCall
from lochan.session.display import display_rows, format_table
from lochan.session.session import Session

_json = msgspec.json.Encoder(decimal_format="number")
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


def _csv_lines(session: Session, query: rel.Relation) -> Iterator[str]:
    """NULL is nothing, and the empty string is `""`, as Spark writes them."""

    def line(cells: Iterable[str | None]) -> str:
        return ",".join(map(_csv_cell, cells)) + "\n"

    names = session.schema(query).names
    columns = [Attribute((f"c{index}",)) for index in range(len(names))]
    numbered = rel.ToDF(query, tuple(column.parts[0] for column in columns))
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
    zone = parse_zone(session.settings.time_zone)

    def plain(value: Any, data_type: t.DataType) -> Any:
        match data_type:
            case _ if value is None:
                return None
            case t.FloatType() | t.DoubleType() if not math.isfinite(value):
                return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
            case t.FloatType():
                return float(pa.scalar(value, pa.float32()).cast(pa.string()).as_py())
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

    keys = [_json.encode(name).decode() for name in result.schema.names]
    for batch in result.batches:
        columns = [
            [f"{key}:{_json.encode(plain(v, field.type)).decode()}" for v in column.to_pylist()]
            for key, field, column in zip(keys, result.schema.fields, batch, strict=True)
        ]
        yield from (f"{{{','.join(row)}}}\n" for row in zip(*columns, strict=True))
