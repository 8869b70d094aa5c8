"""`to_number` and `to_char`, whose formats picture a number: `S$9,999.99`."""

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from lochan.core import types as t
from lochan.core.errors import AnalysisError
from lochan.functions.casts.checks import by_value, or_fail
from lochan.functions.decimals import for_type
from lochan.functions.digits import in_ascii
from lochan.functions.invocation import Invocation
from lochan.functions.registry import apply, as_call, function
from lochan.plan.dialect import fail, sql_type, string
from lochan.plan.typed import Expression, literal

_PICTURE = re.compile(r"(S|MI)?(\$?)([09,]*)(\.?)([09]*)(S|MI|PR)?")
_FAULTS = {
    "EMPTY": (r"\A\Z", "is empty"),
    "WRONG_NUM_DIGIT": (r"\A[^09,]*\Z", "has no digit"),
    "CUR_MUST_BEFORE_DIGIT": (r"\A[^$]*[09,].*\$", "has a digit before the $"),
    "CUR_MUST_BEFORE_DEC": (r"\A[^$]*\..*\$", "has the decimal point before the $"),
    "CONT_THOUSANDS_SEPS": (r"\A[^.]*((?<![09]),|,(?![09]))", "has a separator beside no digit"),
    "THOUSANDS_SEPS_MUST_BEFORE_DEC": (r"\..*,", "has a separator after the decimal point"),
    "WRONG_NUM_TOKEN": (r"(\.|S|MI|\$|PR).*\1", "repeats a sign or the decimal point"),
}
_SIGNS = {"S": "[+-]?", "MI": "-?", "PR": ">?", "": ""}
_SPACE = r"[\t-\r\x1c-\x20]"


class _Picture(Struct, frozen=True):
    leading: str
    currency: str
    whole: str
    point: str
    fraction: str
    trailing: str


@lru_cache(maxsize=256)
def _picture(written: str) -> _Picture:
    text = written.upper().replace("G", ",").replace("D", ".")
    found = _PICTURE.fullmatch(text)
    faults = _FAULTS if found else {**_FAULTS, "UNEXPECTED_TOKEN": ("", "has a token out of place")}
    for subclass, (pattern, reason) in faults.items():
        if re.search(pattern, text):
            raise AnalysisError(f"INVALID_FORMAT.{subclass}", f"The format '{written}' {reason}.")
    assert found
    return _Picture(*(group or "" for group in found.groups()))


def _digit_groups(groups: list[str]) -> str:
    """A pattern for the digits. Leading groups may be missing, unless they begin with 0."""
    pattern, is_optional = "", True
    for group in groups:
        before = f"(?:{pattern},){'?' * is_optional}" if pattern else ""
        least = len(group) if group.startswith("0") else 0
        pattern = rf"{before}{_SPACE}*(?:\d{_SPACE}*){{{least},{len(group)}}}"
        is_optional = is_optional and not least
    return pattern


@function("to_number", "try_to_number")
def _to_number(call: Invocation) -> Expression:
    text, form = call.expect(t.STRING, t.STRING)
    if (written := call.constant(form)) is None:
        return literal(None, t.DecimalType(10, 0))
    picture = _picture(written)
    scale = len(picture.fraction)
    result = t.DecimalType(len(picture.whole.replace(",", "")) + scale, scale)
    if result.precision > t.MAX_PRECISION:
        message = f"The format '{written}' has more than {t.MAX_PRECISION} digits."
        raise AnalysisError("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", message)
    pattern = _SIGNS[picture.leading] + re.escape(picture.currency)
    pattern += _digit_groups(picture.whole.split(",")) if picture.whole else ""
    if picture.point:
        pattern += rf"(?:\.{_digit_groups(['9' * scale]) if scale else ''})?"
    is_wrapped = picture.trailing == "PR"
    pattern = f"<{pattern}>|{pattern}" if is_wrapped else pattern + _SIGNS[picture.trailing]
    minuses = "length(regexp_replace($0, '[^<-]', '', 'g'))"
    digits = "'0' || regexp_replace($0, '[^0-9.]', '', 'g')"
    template = (
        f"CASE WHEN regexp_full_match($0, {string(pattern)}) AND regexp_matches($0, '[0-9]')"
        f" THEN (repeat('-', {minuses} % 2) || {digits})::{sql_type(result)} END"
    )
    text = call.result(t.STRING, in_ascii("$0"), text)
    if call.name == "try_to_number":
        return call.result(result, template, text, nullable=True)
    error = fail("INVALID_FORMAT.MISMATCH_INPUT", "$0, ' does not fit the format ', $1, '.'")
    return call.result(result, or_fail(template, error), text, form)


def _pictured(number: str, written: str) -> str:
    whole, _, fraction = number.lstrip("-0").partition(".")
    fraction = fraction.rstrip("0")
    return _layout(written, number[0] == "-", len(whole), len(fraction)).format(*whole, *fraction)


@lru_cache(maxsize=4096)
def _layout(written: str, is_negative: bool, before: int, after: int) -> str:
    """With a slot for each digit, of which there are so many before and after the point."""
    picture, whole, fraction = _picture(written), "1" * before, "1" * after
    room = len(picture.whole.replace(",", ""))
    if before > room or after > len(picture.fraction):
        whole, fraction = "#" * room, "#" * len(picture.fraction)
    signs = {"S": "-" if is_negative else "+", "MI": "-" if is_negative else " ", "": ""}
    signs["PR"] = ">" if is_negative else "  "
    text = "<" * (signs[picture.trailing] == ">") + signs[picture.leading] + picture.currency
    digits = iter(whole.rjust(room))
    for index, group in enumerate(picture.whole.split(",")):
        if index:
            text += "," if text[-1].isdigit() else " "
        cells = "".join(next(digits) for _ in group)
        text += cells.replace(" ", "0") if group.startswith("0") else cells
    text = re.sub(r"\A([<+-]+)( +)", r"\2\1", text)  # a sign keeps close to the digits
    if picture.point:
        text = re.sub(r" \Z", "0", text) + "." + fraction.ljust(len(picture.fraction), "0")
    text = re.sub(r"\.\Z", " ", text)
    sign = signs[picture.trailing]
    text = text.rstrip() + sign + " " * (len(text) - len(text.rstrip()))
    return "0" if text in ("", "+", "-") else text.replace("1", "{}")


_PICTURED = by_value("to_char", _pictured, (t.STRING, t.STRING), t.STRING)
_DATETIMES = (t.DATE, t.TIMESTAMP, t.TIMESTAMP_NTZ)


def _other_name(call: Invocation, arguments: Sequence[str]) -> str | None:
    source = call.arguments[0].type
    if source == t.BINARY:
        name = call.constant(call.arguments[1]).lower()
        name, given = ("decode", arguments) if name == "utf-8" else (name, arguments[:1])
        return as_call(name if call.name == "to_char" else call.name, given)
    return as_call("date_format" if source in _DATETIMES else "to_char", arguments)


@function("to_char", "to_varchar", typed_display=_other_name)
def _to_char(call: Invocation) -> Expression:
    value, form = call.count(2, 2)
    if value.type in _DATETIMES:
        return apply(call.context, "date_format", value, form)
    written = call.constant(call.coerce(1, t.STRING))
    if value.type == t.BINARY:
        name = (written or "").lower()
        if name not in ("base64", "hex", "utf-8"):
            message = f"The format of a binary value must be base64, hex or utf-8, not {written}."
            raise AnalysisError("INVALID_PARAMETER_VALUE.BINARY_FORMAT", message)
        if name == "utf-8":
            return apply(call.context, "decode", value, form)
        return apply(call.context, name, value)
    if written is not None:
        _picture(written)
    number = call.coerce(
        0, for_type(value.type) if value.type in (t.FLOAT, t.DOUBLE) else t.DecimalType
    )
    return call.computed(_PICTURED, call.result(t.STRING, "$0::VARCHAR", number), form)
