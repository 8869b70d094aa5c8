"""Whether two answers agree: in names, types and values, but not in nullability."""

import difflib
import math
import re
from itertools import islice
from typing import Any

from judge.answer import Answer

# Strings are matched too, so that a number inside one is passed over.
_STRING_OR_FLOAT = re.compile(r'"(?:\\.|[^"\\])*"|(?<!\w)(\d[\d.]*(?:e[-+]\d+)?)([DF])')
# Relative. Sums differ in their last digits with the order of rows, and so do maths libraries.
_TOLERANCE = {"D": 1e-12, "F": 2e-7}


def assert_same(result: Any, expected: Any, *, ordered: bool = False) -> None:
    """Each side is an Answer or what Lochan's `sql` returned."""
    __tracebackhide__ = True
    if report := difference(Answer.of(result).lines, Answer.of(expected).lines, ordered=ordered):
        raise AssertionError(f"The answers differ (- expected, + got):\n{report}")


def difference(got: list[str], expected: list[str], *, ordered: bool) -> str:
    """The start of a diff between two `Answer.lines`; empty if they agree."""
    if got == expected:
        return ""
    if not ordered:
        got, expected = (lines[:1] + sorted(lines[1:], key=_split) for lines in (got, expected))
    same_shape = len(got) == len(expected) and got[:1] == expected[:1]
    if same_shape and all(map(_close, got, expected)):
        return ""
    diff = islice(difflib.unified_diff(expected, got, n=1), 2, 40)
    return "\n".join(line for line in diff if not line.startswith("@@"))


def _split(line: str) -> tuple[str, list[tuple[float, str]]]:
    """The line without the digits of its floats, and those floats. Signs stay: -0.0 is not 0.0."""
    floats = [(float(digits), kind) for digits, kind in _STRING_OR_FLOAT.findall(line) if kind]
    return _STRING_OR_FLOAT.sub(lambda match: match[2] or match[0], line), floats


def _close(got: str, expected: str) -> bool:
    (got_rest, got_floats), (expected_rest, expected_floats) = _split(got), _split(expected)
    return got_rest == expected_rest and all(
        math.isclose(a, b, rel_tol=_TOLERANCE[kind])
        for (a, kind), (b, _) in zip(got_floats, expected_floats, strict=True)
    )
