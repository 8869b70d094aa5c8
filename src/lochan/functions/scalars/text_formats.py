"""from_json, to_json, schema_of_json, and the same three for CSV."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.errors import AnalysisError, ParseError
from lochan.core.json_types import from_json
from lochan.core.settings import NO_OPTIONS, Options
from lochan.functions.casts.nested import get_field, once, over
from lochan.functions.csv import inference, reading, writing
from lochan.functions.csv.options import CsvOptions
from lochan.functions.csv.tokens import tokens
from lochan.functions.invocation import Invocation
from lochan.functions.registry import first_only, function
from lochan.functions.text_options import TextOptions, function_name, unless_malformed
from lochan.plan import build, dialect
from lochan.plan.build import native
from lochan.plan.typed import ArrowFunction, Expression, is_foldable, literal
from lochan.sql.parser import parse_data_type, parse_schema


def _options(call: Invocation, index: int) -> Options:
    if len(call.arguments) <= index:
        return NO_OPTIONS
    given = call.arguments[index]
    if not isinstance(given.type, t.MapType) or not is_foldable(given):
        raise AnalysisError("INVALID_OPTIONS.NON_MAP_FUNCTION", "Give the options with map().")
    entries = call.constant(given)
    if entries and (given.type.key, given.type.value) != (t.STRING, t.STRING):
        message = f"Options and their values are strings, and this is a {given.type.sql}."
        raise AnalysisError("INVALID_OPTIONS.NON_STRING_TYPE", message)
    return Options(entries or ())


def _schema(call: Invocation) -> t.DataType:
    given = call.count(2, 3)[1]
    text = call.constant(given) if given.type == t.STRING and is_foldable(given) else None
    if text is None:
        message = f"The schema of `{call.name}` must be a constant string."
        raise AnalysisError("INVALID_SCHEMA.NON_STRING_LITERAL", message)
    try:
        found = from_json(json.loads(text)) if text.lstrip()[:1] in '{"' else parse_schema(text)
    except (ValueError, KeyError):
        raise AnalysisError("INVALID_SCHEMA.PARSE_ERROR", f"This is no schema: {text}") from None
    except ParseError:
        found = parse_data_type(text)
    return t.as_nullable(t.without_char_types(found))


def _sample(call: Invocation) -> str:
    call.count(1, 2)
    text: str | None = call.constant(call.coerce(0, t.STRING))
    if text is None:
        raise call.mismatch("UNEXPECTED_NULL", "the text must not be NULL")
    return text


def _parsed(
    call: Invocation, options: TextOptions, parse: Callable[[Expression], Expression]
) -> Expression:
    if options.mode == "DROPMALFORMED":
        message = f"`{call.name}` takes the mode PERMISSIVE or FAILFAST, not DROPMALFORMED."
        raise AnalysisError("PARSE_MODE_UNSUPPORTED", message)
    return replace(once(call.coerce(0, t.STRING), parse), nullable=True)


def _struct(
    schema: t.StructType,
    values: Sequence[Expression],
    is_present: Expression,
    is_bad: Expression,
    text: Expression,
    options: TextOptions,
) -> Expression:
    """`values` are for all fields but the one for a corrupt record."""
    corrupt, rest = native(t.STRING, "CASE WHEN $0 THEN $1 END", is_bad, text), iter(values)
    members = [corrupt if name == options.corrupt_column else next(rest) for name in schema.names]
    packed = dialect.struct_pack(schema, [f"${i + 1}" for i in range(len(members))])
    return native(schema, f"CASE WHEN $0 THEN {packed} END", is_present, *members)


def _checked(
    value: Expression, is_bad: Expression, text: Expression, options: TextOptions
) -> Expression:
    return unless_malformed(value, is_bad, text) if options.mode == "FAILFAST" else value


def _entries(call: Invocation, arguments: Sequence[str]) -> str | None:
    return "entries" if isinstance(_schema(call), t.MapType) else None


@function("from_json", display=first_only, typed_display=_entries)
def _from_json(call: Invocation) -> Expression:
    import pyarrow as pa

    from lochan.functions.json.reading import is_malformed, typed_value
    from lochan.functions.json.records import RecordReader, held_type
    from lochan.functions.json.syntax import Syntax

    schema, options = _schema(call), TextOptions(_options(call, 2), call.context)
    if not isinstance(schema, t.StructType | t.ArrayType | t.MapType | t.VariantType):
        raise call.mismatch("INVALID_JSON_SCHEMA", f"{schema.sql} is no struct, array or map")
    if any(isinstance(m, t.MapType) and m.key != t.STRING for m in t.nested_types(schema)):
        raise call.mismatch("INVALID_JSON_MAP_KEY_TYPE", "the keys of a map must be strings")
    data = options.data_fields(schema) if isinstance(schema, t.StructType) else schema
    syntax = Syntax.of(options.given)
    RecordReader(data, syntax, in_file=False)  # refuses a type now, and not on the first row

    def read(texts: Any) -> Any:
        whole = pa.chunked_array(texts).combine_chunks().cast(pa.string())
        records = RecordReader(data, syntax, in_file=False).read(whole)
        return pa.StructArray.from_arrays([records.values, records.is_bad], ["value", "is_bad"])

    result = (t.StructField("value", held_type(data)), t.StructField("is_bad", t.BOOLEAN))
    name = function_name("json", data, syntax)
    reader = ArrowFunction(name, read, (t.STRING,), t.StructType(result))

    def finish(record: Expression, text: Expression) -> Expression:
        held = get_field(record, 0)
        is_bad = build.any_of([get_field(record, 1), is_malformed(held, data, options)])
        if isinstance(schema, t.StructType) and isinstance(data, t.StructType) and data != schema:
            fields = enumerate(data.fields)
            values = [typed_value(get_field(held, i), f.type, options) for i, f in fields]
            value = _struct(schema, values, build.is_not_null(held), is_bad, text, options)
        else:
            value = typed_value(held, data, options)
        return _checked(value, is_bad, text, options)

    def parse(text: Expression) -> Expression:
        return once(call.computed(reader, text), lambda record: finish(record, text))

    return _parsed(call, options, parse)


@function("to_json", display=first_only)
def _to_json(call: Invocation) -> Expression:
    from lochan.functions.json.writing import JsonWriter

    value = call.count(1, 2)[0]
    if not isinstance(value.type, t.StructType | t.ArrayType | t.MapType | t.VariantType):
        raise call.mismatch("INVALID_JSON_SCHEMA", f"{value.type.sql} is no struct, array or map")
    return JsonWriter(TextOptions(_options(call, 1), call.context)).text(value)


@function("schema_of_json", display=first_only)
def _schema_of_json(call: Invocation) -> Expression:
    from lochan.functions.json.inference import Inference

    text = _sample(call)
    found = Inference(TextOptions(_options(call, 1), call.context)).of_value(text)
    return literal(found.sql, t.STRING)


@function("from_csv", display=first_only)
def _from_csv(call: Invocation) -> Expression:
    schema, options = _schema(call), CsvOptions(_options(call, 2), call.context)
    if not isinstance(schema, t.StructType):
        raise AnalysisError("INVALID_SCHEMA.NON_STRUCT_TYPE", f"{schema.sql} is not a struct.")
    fields = options.data_fields(schema).fields

    def finish(found: Expression, text: Expression) -> Expression:
        texts = [reading.token_at(found, index, options) for index in range(len(fields))]
        values = [reading.typed_value(texts[i], f.type, options) for i, f in enumerate(fields)]
        is_bad = reading.is_malformed(found, len(fields), texts, values)
        is_bad = native(t.BOOLEAN, "$0 AND $1 <> ''", is_bad, text)
        value = _struct(schema, values, build.is_not_null(text), is_bad, text, options)
        return _checked(value, is_bad, text, options)

    def parse(text: Expression) -> Expression:
        return once(tokens(text, options.dialect), lambda found: finish(found, text))

    return _parsed(call, options, parse)


@function("to_csv", display=first_only)
def _to_csv(call: Invocation) -> Expression:
    value = call.count(1, 2)[0]
    if not isinstance(value.type, t.StructType):
        raise call.mismatch("UNSUPPORTED_INPUT_TYPE", f"{value.type.sql} is not a struct")
    width, options = len(value.type.fields), CsvOptions(_options(call, 1), call.context, True)

    def write(struct: Expression) -> Expression:
        values = [writing.prepared(get_field(struct, index), options) for index in range(width)]
        record = writing.record(values, options)
        return native(t.STRING, "CASE WHEN $0 IS NOT NULL THEN $1 END", struct, record)

    return once(value, write)


@function("schema_of_csv", display=first_only)
def _schema_of_csv(call: Invocation) -> Expression:
    text, options = literal(_sample(call), t.STRING), CsvOptions(_options(call, 1), call.context)
    kind = over(
        t.STRING, True, lambda one: inference.kind_of(reading.present(one, options), options)
    )
    kinds = native(
        t.ArrayType(t.INT), "list_transform($0, $1)", tokens(text, options.dialect), kind
    )
    types = (inference.type_of([one], options) or t.STRING for one in call.context.evaluate(kinds))
    fields = tuple(t.StructField(f"_c{index}", found) for index, found in enumerate(types))
    return literal(t.StructType(fields).sql, t.STRING)
