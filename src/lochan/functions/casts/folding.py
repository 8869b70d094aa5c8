"""Casts of literals, done in Python: pruning needs values, and VALUES lists can be long."""

import math
import re
import struct
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any

from lochan.core import types as t
from lochan.core.zones import parse_zone
from lochan.functions import decimals
from lochan.functions.casts import grammars
from lochan.functions.casts.checks import limits
from lochan.functions.casts.rules import DATETIMES, EXACT_NUMBERS, FLOATING, TIMESTAMPS
from lochan.functions.context import Context
from lochan.functions.zones import MICROS_PER_DAY
from lochan.plan.typed import Literal

_DAYS_FROM_TODAY = {"yesterday": -1, "today": 0, "now": 0, "tomorrow": 1}


class Folded(Literal, frozen=True):
    """Computed, not written. Spark narrows only written integers to fit a decimal operand."""


def fold(value: Any, source: t.DataType, target: t.DataType, context: Context) -> Any:
    """The result, if it is simple and the same in every mode. None leaves it to the engine."""
    if source == t.STRING:
        return _from_string(value, target, context)
    if isinstance(source, EXACT_NUMBERS) or (isinstance(source, FLOATING) and math.isfinite(value)):
        if target == t.STRING:
            return str(value) if isinstance(source, t.IntegralType) else None
        return _from_number(value, target)
    if source == t.DATE and isinstance(target, TIMESTAMPS) and abs(value) < 10**8:
        return _from_local(value * MICROS_PER_DAY, target, context)
    if source == t.TIMESTAMP_NTZ and target == t.TIMESTAMP:
        return _from_local(value, target, context)
    return None


def _from_number(value: int | float | Decimal, target: t.DataType) -> Any:
    match target:
        case t.IntegralType():
            low, high = limits(target)
            return int(value) if low <= value <= high else None
        case t.DecimalType() if not isinstance(value, float) or abs(value) < 2**53:
            return decimals.fit(Decimal(str(value)), target)
        case t.DoubleType():
            return float(value)
        case t.FloatType() if abs(float(value)) < 3e38:
            return struct.unpack("f", struct.pack("f", float(value)))[0]
    return None


def _from_string(text: str, target: t.DataType, context: Context) -> Any:
    if isinstance(target, DATETIMES) and text.strip().isalpha():
        return _special(text.strip().lower(), target, context)
    match target:
        case t.IntegralType() if re.fullmatch(r"-?[0-9]{1,19}", text):
            return _from_number(int(text), target)
        case t.BooleanType():
            return {"true": True, "false": False}.get(text.lower())
        case t.DoubleType():
            return grammars.parse_double(text)
        case t.DecimalType():
            return grammars.parse_decimal(text, target)
        case t.DateType():
            return grammars.parse_date(text)
        case t.TimestampType():
            return grammars.parse_timestamp(text, context.settings.time_zone)
        case t.TimestampNTZType():
            return grammars.parse_timestamp(text, None)
    return None


def _special(word: str, target: t.DataType, context: Context) -> int | None:
    """Words that Spark reads only in constants."""
    if word not in _DAYS_FROM_TODAY:
        return 0 if word == "epoch" else None
    zone = parse_zone(context.settings.time_zone)
    offset = datetime.fromtimestamp(context.now // 1_000_000, zone).utcoffset() or timedelta()
    local = context.now + offset // timedelta(microseconds=1)
    day = local // MICROS_PER_DAY + _DAYS_FROM_TODAY[word]
    if target == t.DATE:
        return day
    if word == "now":
        return context.now if target == t.TIMESTAMP else local
    return _from_local(day * MICROS_PER_DAY, target, context)


def _from_local(local: int, target: t.DataType, context: Context) -> int:
    if target == t.TIMESTAMP_NTZ:
        return local
    return grammars.to_instant(local, parse_zone(context.settings.time_zone) or UTC)
