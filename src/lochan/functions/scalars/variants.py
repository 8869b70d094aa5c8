"""Functions of variants."""

from collections.abc import Sequence
from functools import reduce

from msgspec.structs import replace

from lochan.core import types as t
from lochan.functions.array_functions import by_array, late
from lochan.functions.casts import rules, variants
from lochan.functions.casts.cast import cast, convert
from lochan.functions.casts.checks import by_value, or_fail
from lochan.functions.casts.nested import get_field, once
from lochan.functions.casts.variants import kernel
from lochan.functions.invocation import Invocation
from lochan.functions.registry import Generator, as_call, function, shown
from lochan.functions.specializing import with_options
from lochan.functions.templates import known, require
from lochan.plan.build import native
from lochan.plan.dialect import fail
from lochan.plan.typed import AggregateCall, Call, Expression, literal
from lochan.sql.parser import parse_data_type

# `json_valid` also takes NaN, Infinity and a comma before a closing bracket.
_VALUE = r'"(?:[^"\\]|\\.)*"|-?[0-9][-+.eE0-9]*|true|false|null|[{\[]'
_STRICT = rf"(?:[\s:}}\]]|(?:,\s*)?(?:{_VALUE}))*"
_PARSED = by_array("variants_parsed", late("variant_parsing", "parsed"), (t.STRING,), t.BINARY)
_PARSED_ALONE = by_value(
    "variant_parsed", late("variant_functions", "parsed"), (t.STRING,), t.BINARY
)


def _variant(call: Invocation) -> Expression:
    require(call, 0, t.VariantType, t.NullType)
    return call.coerce(0, t.VARIANT)


def _parsed(text: Expression) -> Expression:
    """DuckDB's own cast makes doubles of decimals. Spark takes some texts that are not JSON."""
    is_json = f"json_valid($0) AND regexp_full_match($0, '{_STRICT}')"
    either = f"CASE WHEN {is_json} THEN {_PARSED.name}($0) ELSE {_PARSED_ALONE.name}($0) END"
    template, uses = f"variant_bytes_to_variant({either})", (_PARSED, _PARSED_ALONE)
    return Call(t.VARIANT, text.nullable, "parsed", template, (text,), uses=uses)


@function("parse_json", "try_parse_json")
def _parse_json(call: Invocation) -> Expression:
    (text,) = call.expect(t.STRING)
    require(call, 0, t.StringType, t.NullType)
    if call.name == "try_parse_json":
        return replace(once(text, _parsed), nullable=True)
    error = fail(
        "MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION",
        "'This is no JSON, or has a key twice: ', $0, '. try_parse_json gives NULL instead.'",
    )

    def parse(value: Expression) -> Expression:
        return call.result(t.VARIANT, or_fail("$1", error), value, _parsed(value))

    return once(text, parse)


@function("to_variant_object")
def _to_variant_object(call: Invocation) -> Expression:
    (value,) = call.count(1, 1)
    if not isinstance(value.type, rules.NESTED) or not rules.fits_variant(value.type):
        raise call.mismatch("CAST_WITHOUT_SUGGESTION", f"{value.type.sql} makes no variant object")
    return variants.to_variant(value)


@function("is_variant_null")
def _is_variant_null(call: Invocation) -> Expression:
    call.count(1, 1)
    template = "$0 IS NOT NULL AND variant_type($0) = 'VARIANT_NULL'"
    return call.result(t.BOOLEAN, template, _variant(call), nullable=False)


@function("variant_get", "try_variant_get", display=lambda name, given: as_call(name, given[:2]))
@with_options(1)
def _variant_get(call: Invocation) -> Expression:
    from lochan.functions.kernels.variant_functions import parse_path

    _, _, *named = call.count(2, 3)
    value, path = _variant(call), call.coerce(1, t.STRING)
    target: t.DataType = t.VARIANT
    if named:
        require(call, 2, t.StringType)
        target = t.as_nullable(parse_data_type(call.constant(named[0]) or ""))
    if not rules.fits_variant(target):
        raise call.mismatch("CAST_WITHOUT_SUGGESTION", f"a variant cannot become {target.sql}")
    if (text := known(call, path)) is None:
        value = kernel("at_path", t.VARIANT, value, path)
    else:
        keys = parse_path(text)
        for depth, key in enumerate(keys, 1):
            value = variants.child(value, key, target == t.VARIANT and depth == len(keys))
    is_try = call.name == "try_variant_get"
    value = convert(value, target, "try" if is_try else "ansi", call.context)
    return call.result(target, "$0", value, nullable=True)


@function("is_valid_variant")
def _is_valid_variant(call: Invocation) -> Expression:
    """DuckDB fails on reading bytes that are no variant, so any that it holds is valid."""
    call.count(1, 1)
    return call.result(t.BOOLEAN, "CASE WHEN $0 IS NOT NULL THEN TRUE END", _variant(call))


def _edit(name: str, *arguments: Expression) -> Expression:
    return replace(kernel(name, t.VARIANT, *arguments, module="variant_edits"), nullable=True)


@function("variant_set", "try_variant_set", display=shown(None, None, None, "true"))
@function("variant_insert", "try_variant_insert")
@function("variant_array_append", "try_variant_array_append")
def _variant_put(call: Invocation) -> Expression:
    _, _, value, *flag = call.count(3, 4 if call.name.endswith("set") else 3)
    creates = call.coerce(3, t.BOOLEAN) if flag else literal(True, t.BOOLEAN)
    value = cast(value, t.VARIANT, call.context)
    name, path = literal(call.name, t.STRING), call.coerce(1, t.STRING)
    return _edit("edited", name, _variant(call), path, value, creates)


@function("variant_delete")
def _variant_delete(call: Invocation) -> Expression:
    def without(value: Expression, index: int) -> Expression:
        path = call.coerce(index, t.STRING)
        template = "CASE WHEN $1 IS NULL THEN $0 ELSE $2 END"
        return once(
            value, lambda v: native(t.VARIANT, template, v, path, _edit("deleted", v, path))
        )

    indexes = range(1, len(call.count(2, None)))
    return replace(reduce(without, indexes, _variant(call)), nullable=True)


@function("variant_strip_nulls", display=shown(None, "true"))
def _variant_strip_nulls(call: Invocation) -> Expression:
    _, *flag = call.count(1, 2)
    in_arrays = call.coerce(1, t.BOOLEAN) if flag else literal(True, t.BOOLEAN)
    return _edit("stripped", _variant(call), in_arrays)


def _shape(call: Invocation) -> Expression:
    shape = kernel("shape", t.STRING, _variant(call), module="variant_arrays")
    return kernel("covering", t.STRING, shape)


@function("schema_of_variant")
def _schema_of_variant(call: Invocation) -> Expression:
    call.count(1, 1)
    return kernel("schema", t.STRING, _shape(call))


@function("schema_of_variant_agg", kind="aggregate")
def _schema_of_variant_agg(call: Invocation) -> Expression:
    call.count(1, 1)
    shapes = AggregateCall(t.STRING, True, "string_agg", (_shape(call),), distinct=True)
    return kernel(
        "schema", t.STRING, call.result(t.STRING, "coalesce($0, '')", shapes, nullable=False)
    )


@function("variant_explode", "variant_explode_outer", kind="generator", parameters=("input",))
def _variant_explode(call: Invocation) -> Expression:
    call.count(1, 1)
    array = variants.members(_variant(call))
    fields = (
        t.StructField("pos", t.INT, nullable=False),
        t.StructField("key", t.STRING),
        t.StructField("value", t.VARIANT, nullable=False),
    )

    def columns(index: Expression, member: Expression) -> Sequence[Expression]:
        return index, get_field(member, 0), variants.member_value(member)

    return Generator(array.type, False, array, fields, columns, call.name.endswith("_outer"))
