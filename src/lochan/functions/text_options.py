"""The options that CSV and JSON share: what becomes of a bad record, and how times are spelled."""

import logging
from collections.abc import Mapping
from hashlib import blake2b

from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported, quoted
from lochan.core.settings import TIME_PARSER_POLICY, Options
from lochan.functions.casts.cast import convert
from lochan.functions.context import Context
from lochan.functions.datetime_patterns.formatting import format_datetime
from lochan.functions.datetime_patterns.parsing import parse_datetime
from lochan.plan.build import native
from lochan.plan.dialect import fail, sql_type
from lochan.plan.typed import Expression

# The option that gives each type's pattern, and the pattern that it is written in without one.
PATTERNS: dict[t.DataType, tuple[str, str]] = {
    t.DATE: ("dateFormat", "yyyy-MM-dd"),
    t.TIMESTAMP: ("timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX"),
    t.TIMESTAMP_NTZ: ("timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSS"),
}
MALFORMED = "MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION"
_ZONED = r":\d+(\.\d*)?\s*[A-Za-z+-]"


def refuse_other_than(options: Options, only: Mapping[str, tuple[str, ...]]) -> None:
    """`only` gives the values that are implemented, in lower case."""
    for key, values in only.items():
        if key in options and options[key].lower() not in values:
            raise Unsupported(f"the option {key}={options[key]}")


def function_name(kind: str, *definition: object) -> str:
    """For an `ArrowFunction` that is made to measure: the same name always means the same code."""
    return f"lochan_{kind}_{blake2b(repr(definition).encode(), digest_size=12).hexdigest()}"


class TextOptions:
    def __init__(self, options: Options, context: Context) -> None:
        refuse_other_than(options, {"locale": ("en-us", "en"), "singleVariantColumn": ()})
        context = context.in_zone_of(options)
        self.given = options
        self.context = context
        self.multi_line = options.boolean("multiLine")
        self.mode = options.get("mode", "PERMISSIVE").upper()
        if self.mode not in ("PERMISSIVE", "DROPMALFORMED", "FAILFAST"):
            logging.getLogger("lochan").warning("%s is no parse mode: using PERMISSIVE.", self.mode)
            self.mode = "PERMISSIVE"
        default = context.settings["spark.sql.columnNameOfCorruptRecord"]
        self.corrupt_column = options.get("columnNameOfCorruptRecord", default)

    def data_fields(self, schema: t.StructType) -> t.StructType:
        """All but the column for corrupt records."""
        for field in schema.fields:
            if field.name == self.corrupt_column and field.type != t.STRING:
                message = f"The column {quoted(field.name)} holds corrupt records: make it STRING."
                raise AnalysisError("INVALID_CORRUPT_RECORD_TYPE", message)
        return t.StructType(tuple(f for f in schema.fields if f.name != self.corrupt_column))

    def read_time(self, text: Expression, data_type: t.DataType) -> Expression:
        """NULL for text that is no such date or timestamp."""
        if self.context.settings.legacy_time_parser and data_type != t.TIMESTAMP_NTZ:
            raise Unsupported(f"reading times from CSV or JSON with {TIME_PARSER_POLICY}=LEGACY")
        loose = convert(text, data_type, "try", self.context)
        if (pattern := self.given.get(PATTERNS[data_type][0])) is not None:
            exact = parse_datetime(text, pattern, data_type, self.context, on_error_null=True)
            if data_type != t.TIMESTAMP_NTZ and self.given.boolean("enableDateTimeParsingFallback"):
                return native(data_type, "coalesce($0, $1)", exact, loose)
            return exact
        if data_type == t.TIMESTAMP_NTZ:
            template = f"CASE WHEN NOT regexp_matches($0, '{_ZONED}') THEN $1 END"
            return native(data_type, template, text, loose)
        return loose

    def write_time(self, value: Expression) -> Expression:
        return format_datetime(value, self.given.get(*PATTERNS[value.type]), self.context)


def unless_malformed(
    value: Expression, is_bad: Expression, record: Expression, error_class: str = MALFORMED
) -> Expression:
    """What FAILFAST makes of `value`."""
    advice = "'. With the mode PERMISSIVE, what cannot be read is NULL.'"
    error = fail(error_class, f"'This record is malformed: ', left($2, 500), {advice}")
    template = f"CASE WHEN $1 THEN {error}::{sql_type(value.type)} ELSE $0 END"
    return native(value.type, template, value, is_bad, record)
