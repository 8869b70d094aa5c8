"""The timestamp key generator: a partition path that is a field's time, in a Joda pattern."""

import re
from collections.abc import Iterator

from msgspec import Struct

from lochan.core import types as t
from lochan.core.errors import Unsupported, quoted
from lochan.core.settings import Options
from lochan.core.zones import parse_zone
from lochan.functions.zones import from_local, to_local
from lochan.plan import build, dialect
from lochan.plan.typed import Expression, literal
from lochan.tables.hudi.errors import invalid_option

PREFIX = "hoodie.keygen.timebased."
OLD_PREFIX = "hoodie.deltastreamer.keygen.timebased."

_INVALID = "HUDI_INVALID_PARTITION_PATH"
_UNITS = {
    "UNIX_TIMESTAMP": "SECONDS",
    "EPOCHMILLISECONDS": "MILLISECONDS",
    "EPOCHMICROSECONDS": "MICROSECONDS",
}
_TO_MILLISECONDS = {
    "NANOSECONDS": "// 1000000",
    "MICROSECONDS": "// 1000",
    "MILLISECONDS": "",
    "SECONDS": "* 1000",
    "MINUTES": "* 60000",
    "HOURS": "* 3600000",
    "DAYS": "* 86400000",
}
_NUMBERS = {
    **dict.fromkeys("yY", "year($0)"),
    "x": "isoyear($0)",
    "M": "month($0)",
    "w": "week($0)",
    "d": "day($0)",
    "D": "dayofyear($0)",
    "e": "isodow($0)",
    "H": "hour($0)",
    "k": "(hour($0) + 23) % 24 + 1",
    "K": "hour($0) % 12",
    "h": "(hour($0) + 11) % 12 + 1",
    "m": "minute($0)",
    "s": "second($0)",
}
_NAMES = {"MMM": "%b", "MMMM": "%B", "E": "%a", "EE": "%a", "EEE": "%a", "EEEE": "%A", "a": "%p"}
_PARSED = {
    **_NAMES,
    **dict.fromkeys(("yyyy", "YYYY"), "%Y"),
    **{
        letter * n: f"%{code}"
        for letter, code in zip("MdHhms", "mdHIMS", strict=True)
        for n in (1, 2)
    },
    **{"S" * count: "%f" for count in range(1, 7)},
    **dict.fromkeys(("Z", "ZZ"), "%z"),
}
_TOKEN = re.compile(r"(([A-Za-z])\2*)|'((?:''|[^'])+)'|''|(.)", re.DOTALL)
_BEFORE_OFFSET = r"^(.*?)(Z|[+-]\d\d(:?\d\d)?)$"


def timestamp_options(options: Options) -> dict[str, str]:
    """Under their present names."""
    return {
        PREFIX + key.lower().removeprefix(prefix): options[key]
        for prefix in (OLD_PREFIX, PREFIX)
        for key in options
        if key.lower().startswith(prefix)
    }


class TimestampPaths(Struct, frozen=True):
    """Where the options name no zone, Hudi takes the JVM's; `default_zone` stands for that."""

    options: dict[str, str]
    default_zone: str
    timestamps_as_text: bool

    def text(self, name: str, value: Expression) -> Expression:
        pattern = self._required("output.dateformat")
        zone = self._zone("output")
        if value.type == t.STRING and f"{PREFIX}timestamp.type" in self.options and self._unit():
            # Spark's UPDATE turns a field of numbers into one of their digits.
            number = build.native(t.LONG, "TRY_CAST($0 AS BIGINT)", value)
            fits = build.any_of([build.is_null(value), build.is_not_null(number)])
            message = f"A value of {quoted(name)} is not a number."
            value = build.case([(fits, number)], build.fail(t.LONG, _INVALID, message))
        if value.type == t.STRING:
            local = self._parsed(name, value, zone)
        else:
            millis = build.native(t.LONG, self._millis(name, value.type), value)
            local = to_local(_instant(millis), zone or self.default_zone)
        return build.native(t.STRING, _formatted(pattern), local)

    def _millis(self, name: str, data_type: t.DataType) -> str:
        if data_type == t.TIMESTAMP and self.timestamps_as_text:
            return "coalesce((epoch_us($0) - (epoch_us($0) % 1000 + 1000) % 1000) // 1000, 1)"
        if data_type in (t.TIMESTAMP, t.TIMESTAMP_NTZ):
            number = "epoch_us($0)"
        elif data_type == t.DATE:
            number = "$0 - DATE '1970-01-01'"
        else:
            number = "$0::BIGINT" if isinstance(data_type, t.IntegralType) else "trunc($0)::BIGINT"
        unit = self._unit()
        if unit is None or data_type == t.BOOLEAN:
            kind = self._required("timestamp.type")
            raise invalid_option(
                f"{PREFIX}timestamp.type={kind} does not fit {quoted(name)}, a {data_type.sql}."
            )
        # Hudi puts the number 1 in a NULL's place.
        return f"coalesce({number}, 1) {_TO_MILLISECONDS[unit]}"

    def _unit(self) -> str | None:
        kind = self._required("timestamp.type").strip()
        if kind in ("DATE_STRING", "MIXED"):
            return None
        scalar = self.options.get(f"{PREFIX}timestamp.scalar.time.unit", "seconds").upper()
        unit = scalar if kind == "SCALAR" else _UNITS.get(kind, kind)
        if unit not in _TO_MILLISECONDS or kind in _TO_MILLISECONDS:
            raise invalid_option(f"The timestamp key generator has no type or unit '{unit}'.")
        return unit

    def _parsed(self, name: str, text: Expression, output_zone: str | None) -> Expression:
        """The wall-clock time to show. With no zone for the output, it is that of the input."""
        delimiter = self.options.get(f"{PREFIX}input.dateformat.list.delimiter.regex") or ","
        patterns = [one.strip() for one in re.split(delimiter, self._required("input.dateformat"))]
        input_zone = self._zone("input")
        shown = output_zone or input_zone

        def attempt(pattern: str) -> Expression:
            codes = _for_parsing(pattern)
            source = "regexp_replace($0, 'Z$', '+00')" if "%z" in codes else "$0"
            if "%z" in codes and not shown:
                if codes.pop() != "%z":
                    raise Unsupported(f"an offset in the middle of the date format {pattern}")
                source = f"regexp_extract($0, {dialect.string(_BEFORE_OFFSET)}, 1)"
            parsed = f"try_strptime({source}, {dialect.string(''.join(codes))})"
            if "%z" in codes and shown:
                return to_local(build.native(t.TIMESTAMP, parsed, text), shown)
            local: Expression = build.native(t.TIMESTAMP_NTZ, parsed, text)
            if "%I" in codes and "%p" not in codes:  # to Joda, 12 is then midnight
                morning = "if(hour($0) = 12, $0 - INTERVAL 12 HOUR, $0)"
                local = build.native(t.TIMESTAMP_NTZ, morning, local)
            if output_zone:
                local = to_local(from_local(local, input_zone or self.default_zone), output_zone)
            return local

        message = f"A value of {quoted(name)} is not in the format {' or '.join(patterns)}."
        failure = build.fail(t.TIMESTAMP_NTZ, _INVALID, message)
        attempts = [attempt(pattern) for pattern in patterns]
        # DuckDB also takes words such as 'infinity' for times.
        found = [(build.native(t.BOOLEAN, "isfinite($0)", one), one) for one in attempts]
        epoch = to_local(_instant(literal(0, t.LONG)), shown or "UTC")
        return build.case([(build.is_null(text), epoch), *found], failure)

    def _zone(self, side: str) -> str | None:
        given = self.options.get(f"{PREFIX}timezone", self.options.get(f"{PREFIX}{side}.timezone"))
        if not given or not given.strip():
            return None
        if parse_zone(given) is None or re.match(r"(UTC?)?[+-]", given):
            # Java's TimeZone would silently take GMT for it.
            raise invalid_option(f"'{given}' is no time zone such as GMT+8:00 or Asia/Tokyo.")
        return given

    def _required(self, name: str) -> str:
        if not self.options.get(PREFIX + name):
            raise invalid_option(f"The timestamp key generator needs the option {PREFIX}{name}.")
        return self.options[PREFIX + name]


def _instant(millis: Expression) -> Expression:
    return build.native(t.TIMESTAMP, "make_timestamptz($0 * 1000)", millis)


def _tokens(pattern: str) -> Iterator[tuple[str, str]]:
    """Each run of one letter, or else some plain text."""
    for found in _TOKEN.finditer(pattern):
        yield found[1] or "", (found[3] or found[4] or "'").replace("''", "'")


def _formatted(pattern: str) -> str:
    parts = []
    for letters, text in _tokens(pattern):
        if not letters:
            parts.append(dialect.string(text))
        elif letters in _NAMES:
            parts.append(f"strftime($0, '{_NAMES[letters]}')")
        elif letters[0] == "S":
            parts.append(f"rpad(strftime($0, '%g'), {len(letters)}, '0')")
        elif letters[0] in _NUMBERS and not letters.startswith("MMM"):
            number = _NUMBERS[letters[0]] + (" % 100" if letters in ("yy", "YY", "xx") else "")
            parts.append(f"printf('%0{len(letters)}d', {number})")
        else:
            raise Unsupported(f"'{letters}' in the date format of a Hudi partition path")
    return f"concat({', '.join(parts)})"


def _for_parsing(pattern: str) -> list[str]:
    parts = []
    for letters, text in _tokens(pattern):
        if letters and letters not in _PARSED:
            raise Unsupported(f"'{letters}' in the date format of a Hudi partition field")
        parts.append(_PARSED[letters] if letters else text.replace("%", "%%"))
    if "%Y" not in parts or ("%I" in parts and "%z" in parts and "%p" not in parts):
        raise Unsupported(f"the date format {pattern} of a Hudi partition field")
    return parts
