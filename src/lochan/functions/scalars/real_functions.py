"""Trigonometry, logarithms and other functions of doubles, with Java's edge cases."""

import math
from collections.abc import Sequence

from lochan.core import types as t
from lochan.functions.invocation import Invocation
from lochan.functions.registry import as_call, function, plain, shown
from lochan.functions.templates import strict
from lochan.plan.dialect import constant
from lochan.plan.typed import Expression, literal

_INTERVALS = (t.YearMonthIntervalType, t.DayTimeIntervalType)
_OWN_NAMES = "acos asin atan cos cosh cot exp sin sinh tan tanh"
_TEMPLATES = {
    **{name: f"{name}($0)" for name in _OWN_NAMES.split()},
    "acosh": "CASE WHEN $0 < 1 THEN 'NaN'::DOUBLE WHEN isinf($0 * $0) THEN ln($0) + ln(2)"
    " ELSE ln($0 + sqrt($0 * $0 - 1)) END",
    "asinh": "CASE WHEN isinf($0 * $0) THEN sign($0) * (ln(abs($0)) + ln(2))"
    " ELSE ln($0 + sqrt($0 * $0 + 1)) END",
    "atanh": "atanh($0)",
    # A step of Newton's method, or the root of 27 would be just over 3.
    "cbrt": "CASE WHEN abs($0) BETWEEN 1e-300 AND 1e300"
    " THEN cbrt($0) - (pow(cbrt($0), 3) - $0) / (3 * pow(cbrt($0), 2)) ELSE cbrt($0) END",
    "csc": "1 / sin($0)",
    "sec": "1 / cos($0)",
    "degrees": f"$0 * {constant(180 / math.pi, t.DOUBLE)}",
    "radians": f"$0 * {constant(math.pi / 180, t.DOUBLE)}",
    # Near zero, the rounding of the exponential cancels against that of its logarithm.
    "expm1": "CASE WHEN exp($0) = 1 THEN $0 WHEN abs($0) < 1 THEN (exp($0) - 1) * $0 / ln(exp($0))"
    " ELSE exp($0) - 1 END",
    "log10": "CASE WHEN $0 > 0 THEN log10($0) END",
    "log2": f"CASE WHEN $0 > 0 THEN ln($0) / {constant(math.log(2), t.DOUBLE)} END",
    "log1p": "CASE WHEN 1 + $0 = 1 THEN $0 WHEN $0 > 1 THEN ln(1 + $0)"
    " WHEN $0 > -1 THEN ln(1 + $0) * $0 / ((1 + $0) - 1) END",
}
_LN = "CASE WHEN $0 > 0 THEN ln($0) END"

for _name, _template in _TEMPLATES.items():
    plain(_name, (t.DOUBLE,), t.DOUBLE, _template, nullable=True, display=shown(name=_name.upper()))

plain("ln", (t.DOUBLE,), t.DOUBLE, _LN, nullable=True)
plain(
    "rint",
    (t.DOUBLE,),
    t.DOUBLE,
    "CASE WHEN abs($0 - trunc($0)) = 0.5 THEN 2 * round($0 / 2) ELSE round($0) END",
    nullable=True,
)
plain(
    "atan2",
    (t.DOUBLE, t.DOUBLE),
    t.DOUBLE,
    "atan2(CASE WHEN $0 = 0 THEN 0 ELSE $0 END, CASE WHEN $1 = 0 THEN 0 ELSE $1 END)",
    display=shown(name="ATAN2"),
)


@function("e", "pi", display=lambda name, arguments: f"{name.upper()}()")
def _constant(call: Invocation) -> Expression:
    call.count(0, 0)
    return literal(getattr(math, call.name), t.DOUBLE)


@function("hypot", display=shown(name="HYPOT"))
def _hypot(call: Invocation) -> Expression:
    sides = call.expect(t.DOUBLE, t.DOUBLE)
    # Scaling by a power of two is exact, and keeps the squares in range.
    largest, up, down = "greatest(abs($0), abs($1))", "pow(2, 600)", "pow(2, -600)"
    scale = f"CASE WHEN {largest} > 1e150 THEN {down} WHEN {largest} < 1e-150 THEN {up} ELSE 1 END"
    length = f"invoke(lambda k: sqrt(($0 * k) * ($0 * k) + ($1 * k) * ($1 * k)) / k, {scale})"
    template = f"CASE WHEN isinf($0) OR isinf($1) THEN 'inf'::DOUBLE ELSE {length} END"
    return call.result(t.DOUBLE, strict(template, *sides), *sides)


def _log_name(name: str, arguments: Sequence[str]) -> str:
    return as_call("LOG", ["E()", *arguments][-2:])


@function("log", display=_log_name)
def _log(call: Invocation) -> Expression:
    arguments = call.expect(t.DOUBLE, t.DOUBLE, optional=1)
    template = "CASE WHEN $0 > 0 AND $1 > 0 THEN ln($1) / ln($0) END" if arguments[1:] else _LN
    return call.result(t.DOUBLE, template, *arguments, nullable=True)


@function("sign")
@function("signum", display=shown(name="SIGNUM"))
def _sign(call: Invocation) -> Expression:
    (value,) = call.expect((t.DOUBLE, *_INTERVALS))
    template = "CASE WHEN $0 = 0 OR isnan($0::DOUBLE) THEN $0::DOUBLE ELSE sign($0)::DOUBLE END"
    return call.result(t.DOUBLE, template, value, nullable=True)


@function("width_bucket")
def _width_bucket(call: Invocation) -> Expression:
    kind = next((type(a.type) for a in call.arguments[:3] if isinstance(a.type, _INTERVALS)), None)
    arguments = call.expect(*[kind or t.DOUBLE] * 3, t.LONG)
    value, first, last = "$0::DOUBLE", "$1::DOUBLE", "$2::DOUBLE"
    is_valid = (
        f"$3 > 0 AND $3 < {2**63 - 1} AND NOT isnan({value})"
        f" AND isfinite({first}) AND isfinite({last}) AND {first} <> {last}"
    )
    rising = f"{first} < {last}"
    bucket = (
        f"CASE WHEN CASE WHEN {rising} THEN {value} < {first} ELSE {value} > {first} END THEN 0"
        f" WHEN CASE WHEN {rising} THEN {value} >= {last} ELSE {value} <= {last} END THEN $3 + 1"
        f" ELSE trunc($3 * ({value} - {first}) / ({last} - {first}))::BIGINT + 1 END"
    )
    return call.result(t.LONG, f"CASE WHEN {is_valid} THEN {bucket} END", *arguments, nullable=True)
