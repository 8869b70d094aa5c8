"""A CSV column's type from its values. Each value has a kind, and the kinds decide."""

import re
from collections.abc import Collection, Sequence

from lochan.core import types as t
from lochan.functions.csv.options import CsvOptions
from lochan.functions.csv.reading import typed_value
from lochan.functions.datetime_patterns.parsing import parse_datetime
from lochan.functions.digits import DIGIT, in_ascii
from lochan.plan.build import native
from lochan.plan.typed import Expression

# A whole number that is too large for BIGINT has its number of digits for a kind.
_INT, _LONG, _DOUBLE, _DATE, _TIMESTAMP, _BOOLEAN, _STRING = range(-7, 0)
_TIMES = {_DATE, _TIMESTAMP}
_TYPES = {_INT: t.INT, _LONG: t.LONG, _DOUBLE: t.DOUBLE, _DATE: t.DATE, _BOOLEAN: t.BOOLEAN}


def kind_of(text: Expression, options: CsvOptions) -> Expression:
    """NULL for NULL."""
    digits = "length(ltrim(n, '+-0'))"
    whole = (
        f"CASE WHEN TRY_CAST(n AS INTEGER) IS NOT NULL THEN {_INT}"
        f" WHEN TRY_CAST(n AS BIGINT) IS NOT NULL THEN {_LONG}"
        f" WHEN {digits} <= {t.MAX_PRECISION} THEN {digits}::INTEGER ELSE {_DOUBLE} END"
    )
    tries = {_DOUBLE: typed_value(text, t.DOUBLE, options)}
    if options.given.boolean("preferDate", True):
        pattern = options.given.get("dateFormat", "yyyy-MM-dd")
        tries[_DATE] = parse_datetime(text, pattern, t.DATE, options.context, on_error_null=True)
    tries[_BOOLEAN] = typed_value(text, t.BOOLEAN, options)
    tries[_TIMESTAMP] = typed_value(text, t.TIMESTAMP, options)
    whens = " ".join(f"WHEN ${i + 1} IS NOT NULL THEN {kind}" for i, kind in enumerate(tries))
    template = (
        f"CASE WHEN $0 IS NULL THEN NULL WHEN regexp_full_match($0, '[+-]?{DIGIT}+')"
        f" THEN invoke(lambda n: {whole}, {in_ascii('$0')}) {whens} ELSE {_STRING} END"
    )
    return native(t.INT, template, text, *tries.values())


def type_of(found: Collection[int | None], options: CsvOptions) -> t.DataType | None:
    """None if there was no value."""
    kinds = {kind for kind in found if kind is not None}
    if not kinds:
        return None
    if all(kind > 0 or kind <= _DOUBLE for kind in kinds):
        if _DOUBLE in kinds or max(kinds) < 0:
            return _TYPES[max(kind for kind in kinds if kind < 0)]
        return t.DecimalType(max(*kinds, 20 if _LONG in kinds else 0), 0)
    if kinds == {_TIMESTAMP} or (kinds == _TIMES and _dates_widen(options)):
        return t.TIMESTAMP
    return _TYPES.get(kinds.pop(), t.STRING) if len(kinds) == 1 else t.STRING


def depends_on_order(found: Collection[int | None], options: CsvOptions) -> bool:
    """Spark tries each value first as the type it has so far, and 2024 is a timestamp too."""
    kinds = {kind for kind in found if kind is not None}
    if kinds & {_BOOLEAN, _STRING}:
        return False
    if kinds & _TIMES:
        return bool(kinds - _TIMES) or (kinds == _TIMES and not _dates_widen(options))
    return _LONG in kinds and max(kinds) > 0


def type_in_order(kinds: Sequence[int], all_times: bool, options: CsvOptions) -> t.DataType | None:
    """`kinds` come as they first appear. With `all_times`, each value reads as a timestamp."""
    if all_times and (kinds[0] == _TIMESTAMP or (kinds[0] == _DATE and _dates_widen(options))):
        return t.TIMESTAMP
    if _LONG in kinds and max(kinds[: kinds.index(_LONG) + 1]) > 0:  # by then read as decimals
        kinds = [kind for kind in kinds if kind != _LONG]
    return type_of(kinds, options)


def _dates_widen(options: CsvOptions) -> bool:
    """Whether every date reads as a timestamp too."""
    is_iso = re.fullmatch("yyyy(-MM?(-dd?)?)?", options.given.get("dateFormat", "yyyy-MM-dd"))
    return bool(is_iso) and "timestampFormat" not in options.given
