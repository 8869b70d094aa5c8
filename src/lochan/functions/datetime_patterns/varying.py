"""Patterns that come from a column."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from json import dumps
from typing import Any

from lochan.core import types as t
from lochan.functions.casts.nested import over
from lochan.functions.invocation import Invocation
from lochan.functions.text_options import function_name
from lochan.functions.zones import from_micros
from lochan.plan.build import native
from lochan.plan.dialect import sql_type
from lochan.plan.typed import ArrowFunction, Expression, literal

Convert = Callable[[Expression, str], Expression]


def by_row(
    call: Invocation, value: Expression, pattern: Expression, result: t.DataType, convert: Convert
) -> Expression:
    """Each batch's values are grouped by pattern, and each group is a query of its own."""
    held, evaluate, source = _held(value), call.context.evaluate, value.type
    listed = t.ArrayType(held.type)

    @lru_cache(maxsize=256)
    def converter(text: str) -> Expression:
        return over(held.type, False, lambda one: _held(convert(_restored(one, source), text)))

    def compute(values: Any, patterns: Any) -> Any:
        import pyarrow as pa

        rows = list(zip(values.to_pylist(), patterns.to_pylist(), strict=True))
        groups: defaultdict[str, list[Any]] = defaultdict(list)
        for one, text in dict.fromkeys(rows):
            if one is not None and text is not None:
                groups[text].append(one)
        found: dict[tuple[Any, str], Any] = {}
        for text, group in groups.items():
            # As one constant, which DuckDB plans much faster than a list of them.
            given = native(listed, f"$0::JSON::{sql_type(listed)}", literal(dumps(group), t.STRING))
            each = converter(text)
            made = evaluate(native(t.ArrayType(each.type), "list_transform($0, $1)", given, each))
            found |= {(one, text): new for one, new in zip(group, made, strict=True)}
        return pa.array(map(found.get, rows), pa.string() if result == t.STRING else pa.int64())

    name = function_name(call.name, result, sorted(call.context.settings.items()))
    returned = t.STRING if result == t.STRING else t.LONG
    function = ArrowFunction(name, compute, (held.type, t.STRING), returned)
    return _restored(call.computed(function, held, pattern, nullable=True), result)


def _held(value: Expression) -> Expression:
    return value if value.type == t.STRING else native(t.LONG, "epoch_us($0)", value)


def _restored(held: Expression, kind: t.DataType) -> Expression:
    return held if kind == t.STRING else native(kind, f"{from_micros(kind)}($0)", held)
