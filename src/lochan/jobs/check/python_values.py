"""Works out the constants of a Python job from its syntax tree. None of its code runs."""

import ast
import re
from collections.abc import Iterable, Mapping
from typing import Any

from lochan.jobs.check.findings import UNKNOWN

_LONGEST = 2**25  # characters, as for a statement: a few lines can double a text many times
_TEXT_METHODS = ("lower", "lstrip", "rstrip", "strip", "upper")


class _Marker:
    """A value that is not known."""


ANYTHING = _Marker()
FOREIGN = _Marker()  # made by another library, and so none of Spark's


def is_constant(value: Any) -> bool:
    return isinstance(value, str | int | float | list | dict | None)


def as_argument(value: Any, depth: int = 3) -> Any:
    """Most of PySpark's parameters take a text, so that is what an unknown value becomes."""
    if isinstance(value, _Marker) or not depth:
        return UNKNOWN
    if isinstance(value, list):
        return [as_argument(item, depth - 1) for item in value]
    if isinstance(value, dict):
        return {key: as_argument(item, depth - 1) for key, item in value.items()}
    return value


def as_text(value: Any) -> str:
    return str(value) if isinstance(value, str | int | float) else UNKNOWN


def joined(parts: Iterable[Any], separator: str = "") -> str:
    texts = list(map(as_text, parts))
    size = sum(map(len, texts)) + len(separator) * len(texts)
    return separator.join(texts) if size < _LONGEST else UNKNOWN


def combined(operator: ast.operator, left: Any, right: Any) -> Any:
    match operator, left, right:
        case (ast.Add(), str(), _) | (ast.Add(), _Marker(), str()) if _is_plain(right):
            return joined([left, right])
        case ast.Mod(), str(), _:
            given = right if isinstance(right, list) else [right]
            named = right if isinstance(right, dict) else {}
            return _filled(left, r"%(?:\((\w+)\))?[sd]", given, named)
        case ast.BitOr(), dict(), dict():
            return left | right
        case ast.BitOr(), dict(), _:
            return left | {UNKNOWN: ANYTHING}
    return ANYTHING


def method_result(owner: Any, name: str, given: list[Any], named: Mapping[str, Any]) -> Any:
    match owner, name, given:
        case str(), "format", _:
            text = _filled(owner, r"(?<!\{)\{(\w*)(?:[.!:\[][^{}]*)?\}", given, named)
            return text.replace("{{", "{").replace("}}", "}")
        case str(), "join", [list() as parts]:
            return joined(parts, owner)
        case str(), _, [] if name in _TEXT_METHODS:
            return getattr(owner, name)()
        case dict(), "copy", []:
            return dict(owner)
        case dict(), "update", _:
            for other in (*given, named):
                owner.update(entries(other))
        case list(), _, _:  # which may change it
            owner.append(ANYTHING)
    return ANYTHING


def entries(value: Any) -> dict[Any, Any]:
    """What `**value` gives."""
    return value if isinstance(value, dict) else {UNKNOWN: ANYTHING}


def _is_plain(value: Any) -> bool:
    return isinstance(value, str | _Marker)


def _filled(template: str, field: str, given: list[Any], named: Mapping[str, Any]) -> str:
    parts: list[Any] = re.split(field, template)
    following = iter(given)
    known = {str(index): value for index, value in enumerate(given)} | dict(named)
    for at in range(1, len(parts), 2):
        name = parts[at]
        parts[at] = known.get(name, ANYTHING) if name else next(following, ANYTHING)
    return joined(parts)
