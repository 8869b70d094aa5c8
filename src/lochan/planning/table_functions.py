"""The formats' table functions, each of which is a read with certain options."""

from collections.abc import Sequence

from msgspec import Struct

from lochan.core import types as t
from lochan.core.errors import AnalysisError
from lochan.core.settings import Options
from lochan.functions.casts.cast import cast
from lochan.functions.context import Context
from lochan.functions.invocation import Invocation
from lochan.plan.expressions import Name
from lochan.plan.typed import Expression
from lochan.sql.parser import parse_name


class Read(Struct, frozen=True):
    format: str
    name: Name
    options: Options


def as_read(name: str, arguments: Sequence[Expression], context: Context) -> Read | None:
    call = Invocation(name, tuple(arguments), context)
    if name in ("table_changes", "table_changes_by_path"):
        table, *bounds = call.count(2, 3)
        options = {"readChangeFeed": "true"}
        for side, bound in zip(("starting", "ending"), bounds, strict=False):
            unit = "Version" if isinstance(bound.type, t.IntegralType) else "Timestamp"
            options[side + unit] = _text(call, bound)
        text = _text(call, table)
        target = ("delta", text) if name.endswith("path") else parse_name(text)
        return Read("delta", target, Options(options))
    if name == "hudi_table_changes":
        text, format, *instants = (_text(call, argument) for argument in call.count(3, 4))
        keys = (
            "hoodie.datasource.read.begin.instanttime",
            "hoodie.datasource.read.end.instanttime",
        )
        options = {
            "hoodie.datasource.query.type": "incremental",
            "hoodie.datasource.query.incremental.format": format,
            **dict(zip(keys, instants, strict=False)),
        }
        return Read("hudi", _hudi_table(text), Options(options))
    if name == "hudi_query":
        text, kind = (_text(call, argument) for argument in call.count(2, 2))
        return Read("hudi", _hudi_table(text), Options({"hoodie.datasource.query.type": kind}))
    return None


def _hudi_table(text: str) -> Name:
    return ("hudi", text) if "/" in text and "`" not in text else parse_name(text)


def _text(call: Invocation, argument: Expression) -> str:
    text: str | None = call.constant(cast(argument, t.STRING, call.context))
    if text is None:
        raise AnalysisError("INVALID_PARAMETER_VALUE.NULL", f"`{call.name}` takes no NULL.")
    return text
