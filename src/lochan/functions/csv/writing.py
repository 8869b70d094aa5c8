"""Values as one CSV record."""

from collections.abc import Sequence

from lochan.core import types as t
from lochan.functions.casts.cast import pretty_string
from lochan.functions.casts.nested import get_field, once, over
from lochan.functions.casts.rules import NESTED, parts
from lochan.functions.casts.to_string import Printer
from lochan.functions.csv.options import CsvOptions
from lochan.functions.text_options import PATTERNS
from lochan.plan.build import native
from lochan.plan.dialect import string
from lochan.plan.typed import Expression, literal


def prepared(value: Expression, options: CsvOptions) -> Expression:
    """Its text, not yet quoted. Numbers, which are most of the data, rarely need that step."""
    dialect = options.dialect
    is_safe = not any(c.isalnum() or c in "+-." for c in dialect.separator + dialect.quote)
    is_plain = isinstance(value.type, t.NumericType | t.BooleanType)
    if is_plain and is_safe and not options.given.boolean("quoteAll"):
        return value
    if value.type == t.STRING:
        return native(t.STRING, dialect.trimmed("$0"), value)
    return _text(value, options)


def record(values: Sequence[Expression], options: CsvOptions) -> Expression:
    """Of values that are `prepared`."""
    return joined([field(v, options, "\n", not i) for i, v in enumerate(values)], options)


def joined(fields: Sequence[Expression], options: CsvOptions) -> Expression:
    places = ", ".join(f"${index + 1}" for index in range(len(fields))) or "''"
    separator = literal(options.dialect.separator, t.STRING)
    return native(t.STRING, f"concat_ws($0, {places})", separator, *fields)


def _text(value: Expression, options: CsvOptions) -> Expression:
    if value.type in PATTERNS:
        return options.write_time(value)
    printer = Printer(options.context.settings.time_zone, plain=False)
    if value.type == t.BINARY:
        shown = pretty_string(value, options.context)
        return native(t.STRING, "CASE WHEN $0 IS NOT NULL THEN $1 END", value, shown)
    if isinstance(value.type, NESTED):
        return once(value, lambda nested: _nested(nested, options))
    return printer.text(value)


def _nested(value: Expression, options: CsvOptions) -> Expression:
    """As a cast gives it, but with nothing for NULL unless `nullValue` is set."""
    null = string(f" {options.null_value}" if "nullValue" in options.given else "")

    def spaced(part: Expression) -> Expression:
        return native(t.STRING, f"coalesce(' ' || $0, {null})", _text(part, options))

    types = [data_type for data_type, _ in parts(value.type)]
    if isinstance(value.type, t.StructType):
        inner = [spaced(get_field(value, index)) for index in range(len(types))]
        items = f"[{', '.join(f'${index + 1}' for index in range(len(types)))}]"
    else:
        inner = [over(data_type, True, spaced) for data_type in types]
        items = "list_transform($0, $1)"
    if isinstance(value.type, t.MapType):
        both = "list_transform(map_keys($0), $1), list_transform(map_values($0), $2)"
        items = f"list_transform(list_zip({both}), lambda e: e[1] || ' ->' || e[2])"
    start, end = "[]" if isinstance(value.type, t.ArrayType) else "{}"
    joined = f"regexp_replace(array_to_string({items}, ','), '^ ', '')"
    template = f"CASE WHEN $0 IS NOT NULL THEN '{start}' || {joined} || '{end}' END"
    return native(t.STRING, template, value, *inner)


def field(value: Expression, options: CsvOptions, newline: str, is_first: bool) -> Expression:
    dialect, given = options.dialect, options.given
    null = string(options.null_value)
    quotes_all = given.boolean("quoteAll")
    if value.type != t.STRING:
        return native(t.STRING, f"coalesce($0, {null})", _text(value, options))

    quote, escape = dialect.quote or "\0", dialect.escape or "\0"
    inside = "$0" if newline == "\n" else f"replace($0, chr(10), {string(newline)})"
    if escape != quote:
        inside = f"replace({inside}, {string(escape)}, {string(escape * 2)})"
    inside = f"replace({inside}, {string(quote)}, {string(escape + quote)})"
    quoted = f"{string(quote)} || {inside} || {string(quote)}"
    reasons = [dialect.separator, "\n", "\r", *[quote] * given.boolean("escapeQuotes", True)]
    tests = [f"contains($0, {string(reason)})" for reason in reasons]
    tests.append(f"starts_with($0, {string(quote)})")
    if is_first:
        tests.append(f"starts_with($0, {string(options.comment or '#')})")
    empty = options.empty_value
    if quotes_all and empty != '""':
        empty = quote + empty + quote
    template = (
        f"CASE WHEN $0 = '' THEN {string(empty)}"
        f" WHEN {'TRUE' if quotes_all else ' OR '.join(tests)} THEN {quoted} ELSE $0 END"
    )
    written = once(value, lambda one: native(t.STRING, template, one))
    if quotes_all:
        spelled = options.null_value.replace(escape, escape * 2)
        null = string(quote + spelled + quote)
    return native(t.STRING, f"coalesce($0, {null})", written)
