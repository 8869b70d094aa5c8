"""Typed values from a CSV record's tokens."""

from collections.abc import Sequence

from lochan.core import types as t
from lochan.core.errors import AnalysisError
from lochan.functions.casts.cast import convert
from lochan.functions.casts.grammars import NUMBER
from lochan.functions.casts.rules import INTERVALS
from lochan.functions.csv.options import CsvOptions
from lochan.functions.csv.tokens import QUOTED_EMPTY
from lochan.functions.digits import in_ascii
from lochan.functions.text_options import PATTERNS
from lochan.plan import build
from lochan.plan.build import native
from lochan.plan.dialect import sql_type
from lochan.plan.typed import Expression, literal

_ANY_DIGIT = r"[0-9\x{660}-\x{ff19}]"  # and more, which the cast turns down: it is quick to compile
_DECIMAL = NUMBER.replace(r"\d", _ANY_DIGIT)
_JAVA_DOUBLE = rf"[\x00- ]*({NUMBER}[dDfF]?|[+-]?(NaN|Infinity))[\x00- ]*"
_SPECIAL = (
    ("nanValue", "NaN", "nan"),
    ("positiveInf", "Inf", "inf"),
    ("negativeInf", "-Inf", "-inf"),
)


def token_at(tokens: Expression, index: int, options: CsvOptions) -> Expression:
    return present(native(t.STRING, f"$0[{index + 1}]", tokens), options)


def present(token: Expression, options: CsvOptions) -> Expression:
    """Its text, or NULL if it stands for NULL."""
    if not options.dialect.marks_empty and not options.null_value:
        return native(t.STRING, "nullif($0, '')", token)
    empty = options.empty_value if options.dialect.marks_empty else None
    texts = (literal(text, t.STRING) for text in (options.null_value, QUOTED_EMPTY, empty))
    template = "CASE WHEN $0 = $2 THEN $3 WHEN $0 <> '' AND $0 <> $1 THEN $0 END"
    return native(t.STRING, template, token, *texts)


def typed_value(text: Expression, data_type: t.DataType, options: CsvOptions) -> Expression:
    """NULL for text that is not of the type. These are Java's grammars, not CAST's."""
    quick = f"TRY_CAST($0 AS {sql_type(data_type)})"

    def cast(value: Expression) -> Expression:
        return convert(value, data_type, "try", options.context)

    match data_type:
        case t.IntegralType():
            template = (
                rf"CASE WHEN regexp_full_match($0, '[+-]?\d+') THEN {quick}"
                f" WHEN regexp_full_match($0, '[+-]?{_ANY_DIGIT}+')"
                f" THEN TRY_CAST({in_ascii('$0')} AS {sql_type(data_type)}) END"
            )
            return native(data_type, template, text)
        case t.FloatType() | t.DoubleType():
            words = (literal(options.given.get(key, word), t.STRING) for key, word, _ in _SPECIAL)
            special = " ".join(
                f"WHEN $0 = ${index + 2} THEN '{value}'::{sql_type(data_type)}"
                for index, (*_, value) in enumerate(_SPECIAL)
            )
            template = f"CASE {special} WHEN regexp_full_match($0, '{_JAVA_DOUBLE}') THEN $1 END"
            usual = f"CASE WHEN regexp_full_match($0, '{NUMBER}') THEN {quick} ELSE {template} END"
            is_renamed = any(key in options.given for key, *_ in _SPECIAL)
            return native(data_type, template if is_renamed else usual, text, cast(text), *words)
        case t.DecimalType():
            digits = native(t.STRING, "replace($0, ',', '')", text)
            template = (
                rf"CASE WHEN regexp_full_match($0, '-?\d+(\.\d+)?') THEN {quick}"
                f" WHEN regexp_full_match($1, '{_DECIMAL}') THEN $2 END"
            )
            return native(data_type, template, text, digits, cast(digits))
        case t.BooleanType():
            template = "CASE lower($0) WHEN 'true' THEN TRUE WHEN 'false' THEN FALSE END"
            return native(data_type, template, text)
        case t.NullType():
            return literal(None, data_type)
    if data_type in PATTERNS:
        return options.read_time(text, data_type)
    if data_type in (t.STRING, t.BINARY) or isinstance(data_type, INTERVALS):
        return cast(text)
    raise AnalysisError("UNSUPPORTED_DATATYPE", f"CSV cannot hold the type {data_type.sql}.")


def is_malformed(
    tokens: Expression,
    width: int | None,
    texts: Sequence[Expression],
    values: Sequence[Expression],
) -> Expression:
    """Whether a text gave no value, or the tokens do not number `width`."""
    faults = [
        native(t.BOOLEAN, "$0 IS NULL AND $1 IS NOT NULL", value, text)
        for text, value in zip(texts, values, strict=True)
        if value.type not in (t.STRING, t.NULL)
    ]
    if width is not None:
        faults.append(native(t.BOOLEAN, f"len($0) <> {width}", tokens))
    return build.any_of(faults)
