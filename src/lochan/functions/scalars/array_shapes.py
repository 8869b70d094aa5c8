"""Arrays made longer, shorter or in another order."""

from lochan.core import types as t
from lochan.core.errors import Unsupported
from lochan.functions.casts.cast import cast
from lochan.functions.invocation import Invocation
from lochan.functions.registry import first_only, function
from lochan.functions.scalars.arrays import (
    INDEX_OF_ZERO,
    LONGEST_ARRAY,
    TOO_LONG,
    array_and_element,
    array_argument,
)
from lochan.functions.templates import (
    let,
    listed,
    places,
    require,
    require_order,
    seed_and_position,
    strict,
)
from lochan.plan.build import native
from lochan.plan.dialect import fail, sql_type, struct_pack
from lochan.plan.typed import Expression, Literal


@function("array_append", "array_prepend")
def _append(call: Invocation) -> Expression:
    array, array_type, value = array_and_element(call, *call.count(2, 2))
    joined = "list_concat($0, [$1])" if call.name == "array_append" else "list_concat([$1], $0)"
    result = t.ArrayType(array_type.element)
    return call.result(result, strict(joined, array), array, value, nullable=array.nullable)


@function("array_insert")
def _insert(call: Invocation) -> Expression:
    given, _, item = call.count(3, 3)
    require(call, 1, t.IntegerType, t.ShortType, t.ByteType)
    array, array_type, value = array_and_element(call, given, item)
    position = call.coerce(1, t.INT)
    gap = f"repeat([NULL::{sql_type(array_type.element)}], abs(p) - len(a) - 1)"
    split = "least(CASE WHEN p > 0 THEN p - 1 ELSE greatest(len(a) + p + 1, 0) END, len(a))"
    middle = f"CASE WHEN p > 0 THEN list_concat({gap}, [x]) ELSE list_concat([x], {gap}) END"
    body = (
        f"CASE WHEN p = 0 THEN {INDEX_OF_ZERO} WHEN abs(p) > {LONGEST_ARRAY} THEN {TOO_LONG}"
        f" ELSE list_concat(a[1:{split}], {middle}, a[{split} + 1:]) END"
    )
    template = strict(let(body, a="$0", p="$1::BIGINT", x="$2"), array, position)
    nullable = array.nullable or position.nullable
    result = t.ArrayType(array_type.element)
    return call.result(result, template, array, position, value, nullable=nullable)


@function("array_remove")
def _remove(call: Invocation) -> Expression:
    array, array_type, value = array_and_element(call, *call.count(2, 2))
    require_order(call, array_type.element)
    kept = let("list_filter(a, lambda e: e IS DISTINCT FROM x)", a="$0", x="$1")
    return call.result(array_type, strict(kept, array, value), array, value)


@function("array_compact")
def _compact(call: Invocation) -> Expression:
    call.count(1, 1)
    array, array_type = array_argument(call)
    result = t.ArrayType(array_type.element, contains_null=False)
    return call.result(result, "list_filter($0, lambda e: e IS NOT NULL)", array)


@function("array_repeat")
def _repeat(call: Invocation) -> Expression:
    value, count = call.count(2, 2)[0], call.coerce(1, t.INT)
    require(call, 1, t.IntegerType, t.NullType)
    template = f"repeat([$0], CASE WHEN $1 > {LONGEST_ARRAY} THEN {TOO_LONG} ELSE $1 END)"
    result = t.ArrayType(value.type, value.nullable)
    return call.result(result, template, value, count, nullable=count.nullable)


@function("slice")
def _slice(call: Invocation) -> Expression:
    array, start, length = call.expect(t.ArrayType, t.INT, t.INT)
    zero = fail("INVALID_PARAMETER_VALUE.START", "'A slice starts at 1, or at -1 from the end.'")
    negative = fail("INVALID_PARAMETER_VALUE.LENGTH", "'The length of a slice is ', $2, '.'")
    first = "(CASE WHEN $1 > 0 THEN $1 ELSE len($0) + $1 + 1 END)"
    template = (
        f"CASE WHEN $1 = 0 THEN {zero} WHEN $2 < 0 THEN {negative}"
        # Spark's end overflows an INT, and then nothing is left.
        f" WHEN {first} < 1 OR {first} + $2 > {2**31} THEN []"
        f" ELSE list_slice($0, {first}, {first} + $2 - 1) END"
    )
    return call.result(array.type, strict(template, array, start, length), array, start, length)


@function("flatten")
def _flatten(call: Invocation) -> Expression:
    (array,) = call.count(1, 1)
    match array.type:
        case t.ArrayType(t.ArrayType() as inner, contains_null):
            template = "flatten($0)"
            if contains_null:
                template = f"CASE WHEN list_count($0) = len($0) THEN {template} END"
            return call.result(inner, template, array, nullable=array.nullable or contains_null)
    raise call.mismatch("UNEXPECTED_INPUT_TYPE", "its argument must be an array of arrays")


@function("arrays_zip")
def _zip(call: Invocation) -> Expression:
    typed = [array_argument(call, index) for index in range(len(call.arguments))]
    names = [name or str(index) for index, name in enumerate(call.names)]
    fields = (t.StructField(n, a.element) for n, (_, a) in zip(names, typed, strict=True))
    element = t.StructType(tuple(fields))
    result = t.ArrayType(element, contains_null=False)
    if not typed:
        return Literal(result, False, ())
    arrays = [array for array, _ in typed]
    packed = struct_pack(element, [f"e[{index + 1}]" for index in range(len(arrays))])
    template = f"list_transform(list_zip({listed(len(arrays))}), lambda e: {packed})"
    return call.result(result, strict(template, *arrays), *arrays)


@function("array_join")
def _join(call: Invocation) -> Expression:
    given, *texts = call.expect(t.ArrayType, t.STRING, t.STRING, optional=1)
    array = cast(given, t.ArrayType(t.STRING), call.context)
    filled = "coalesce(e, filler)" if len(texts) > 1 else "e"
    # DuckDB takes only a constant separator, so it leads each element and the first is cut.
    led = f"list_transform(a, lambda e: separator || {filled})"
    body = f"substr(coalesce(array_to_string({led}, ''), ''), length(separator) + 1)"
    bound = dict(zip(("a", "separator", "filler"), places(len(texts) + 1), strict=False))
    return call.result(t.STRING, strict(let(body, **bound), array, *texts), array, *texts)


@function("reverse")
def _reverse(call: Invocation) -> Expression:
    (value,) = call.expect((t.STRING, t.ArrayType))
    if call.arguments[0].type == t.BINARY:
        raise Unsupported("`reverse` of a BINARY", "Cast it to STRING, as Spark does.")
    if isinstance(value.type, t.ArrayType):
        return call.result(value.type, "list_reverse($0)", value)
    # DuckDB's own keeps an accent with its letter, and CR with LF.
    by_code_point = "array_to_string(list_reverse(string_split($0, '')), '')"
    is_simple = "strlen($0) = length($0) AND NOT contains($0, chr(13))"
    template = f"CASE WHEN {is_simple} THEN reverse($0) ELSE {by_code_point} END"
    return call.result(t.STRING, template, value)


@function("shuffle", display=first_only)
def _shuffle(call: Invocation) -> Expression:
    _, *seed = call.count(1, 2)
    array, array_type = array_argument(call)
    bits = native(t.LONG, "hash(random())")
    if seed:  # the order then repeats, though it is not Spark's
        bits = native(t.LONG, "hash(xor(hash($0), hash($1)))", *seed_and_position(call, 1))
    order = "list_grade_up(list_transform(a, lambda e, i: hash(hash(bits::HUGEINT + i))))"
    template = let(f"list_select(a, {order})", a="$0", bits="$1")
    return call.result(
        array_type, template, array, bits, nullable=array.nullable, deterministic=False
    )
