"""What `records` leaves as text, as typed values."""

from lochan.core import types as t
from lochan.functions.casts.cast import convert
from lochan.functions.casts.nested import get_field, over, rebuild
from lochan.functions.casts.rules import NESTED, parts
from lochan.functions.json.records import SECONDS, is_held_as_text
from lochan.functions.text_options import TextOptions
from lochan.plan import build
from lochan.plan.build import native
from lochan.plan.dialect import string
from lochan.plan.typed import FALSE, Expression, literal


def typed_value(held: Expression, data_type: t.DataType, options: TextOptions) -> Expression:
    """A bad field of a struct is NULL. A bad element makes its whole array or map NULL."""
    if data_type == t.NULL:
        return literal(None, data_type)
    if not any(is_held_as_text(one) or one == t.NULL for one in t.nested_types(data_type)):
        return native(data_type, "$0", held)
    if isinstance(data_type, NESTED):
        inner = parts(data_type)
        value = rebuild(held, data_type, lambda part, i: typed_value(part, inner[i][0], options))
        if isinstance(data_type, t.StructType) or not is_held_as_text(inner[-1][0]):
            return value
        is_bad = is_malformed(held, data_type, options)
        return native(data_type, "CASE WHEN NOT $0 THEN $1 END", is_bad, value)
    if data_type == t.TIMESTAMP:
        seconds = "make_timestamptz(TRY_CAST($0[2:] || '000000' AS BIGINT))"
        template = f"CASE WHEN starts_with($0, {string(SECONDS)}) THEN {seconds} ELSE $1 END"
        return native(data_type, template, held, options.read_time(held, data_type))
    if data_type in (t.DATE, t.TIMESTAMP_NTZ):
        return options.read_time(held, data_type)
    return convert(held, data_type, "try", options.context)


def is_malformed(held: Expression, data_type: t.DataType, options: TextOptions) -> Expression:
    """Whether some text in it gives no value. Never NULL."""
    if not any(map(is_held_as_text, t.nested_types(data_type))):
        return FALSE
    if isinstance(data_type, t.StructType):
        fields = enumerate(data_type.fields)
        return build.any_of(is_malformed(get_field(held, i), f.type, options) for i, f in fields)
    if isinstance(data_type, NESTED):
        element = parts(data_type)[-1][0]
        test = over(parts(held.type)[-1][0], True, lambda one: is_malformed(one, element, options))
        items = "map_values($0)" if isinstance(data_type, t.MapType) else "$0"
        return native(t.BOOLEAN, f"coalesce(len(list_filter({items}, $1)) > 0, FALSE)", held, test)
    value = typed_value(held, data_type, options)
    return native(t.BOOLEAN, "$0 IS NOT NULL AND $1 IS NULL", held, value)
