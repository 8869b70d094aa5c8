"""Values as JSON text."""

from collections.abc import Sequence

from lochan.core import types as t
from lochan.core.errors import Unsupported
from lochan.functions.casts.nested import get_field, once, over
from lochan.functions.casts.to_string import Printer
from lochan.functions.json.syntax import compact
from lochan.functions.text_options import PATTERNS, TextOptions, refuse_other_than
from lochan.plan.build import native
from lochan.plan.dialect import string
from lochan.plan.typed import Expression, literal


class JsonWriter:
    def __init__(self, options: TextOptions) -> None:
        unwritten = ("pretty", "writeNonAsciiCharacterAsCodePoint")
        refuse_other_than(options.given, dict.fromkeys(unwritten, ("false",)))
        settings = options.context.settings
        default = settings.boolean("spark.sql.jsonGenerator.ignoreNullFields")
        self._skips_nulls = options.given.boolean("ignoreNullFields", default)
        self._options = options
        self._printer = Printer(settings.time_zone, plain=False)

    def record(self, names: Sequence[str], values: Sequence[Expression]) -> Expression:
        write = self.text if self._skips_nulls else self._member
        members = (f"{string(compact(name) + ':')} || ${i}" for i, name in enumerate(names))
        template = f"'{{' || concat_ws(',', {', '.join(members) or 'NULL'}) || '}}'"
        return native(t.STRING, template, *map(write, values))

    def text(self, value: Expression) -> Expression:
        """NULL stays NULL."""
        match value.type:
            case t.StructType():
                return once(value, self._struct)
            case t.ArrayType(element):
                template = "'[' || array_to_string(list_transform($0, $1), ',') || ']'"
                return native(t.STRING, template, value, over(element, True, self._member))
            case t.MapType(key, item):
                both = "list_transform(map_keys($0), $1), list_transform(map_values($0), $2)"
                entries = f"list_transform(list_zip({both}), lambda e: e[1] || ':' || e[2])"
                joined = f"'{{' || array_to_string({entries}, ',') || '}}'"
                keys = over(key, False, lambda one: _quoted(self._key(one)))
                template = f"CASE WHEN $0 IS NOT NULL THEN {joined} END"
                return native(t.STRING, template, value, keys, over(item, True, self._member))
            case t.NullType():
                return literal(None, t.STRING)
            case t.BinaryType():
                return _quoted(native(t.STRING, "to_base64($0)", value))
            case t.FloatType() | t.DoubleType():
                template = """CASE WHEN isfinite($0) THEN $1 ELSE '"' || $1 || '"' END"""
                return native(t.STRING, template, value, self._printer.text(value))
            case t.NumericType() | t.BooleanType() | t.VariantType():
                return self._printer.text(value)
        is_time = value.type in PATTERNS
        return _quoted(self._options.write_time(value) if is_time else self._printer.text(value))

    def _member(self, value: Expression) -> Expression:
        return native(t.STRING, "coalesce($0, 'null')", self.text(value))

    def _struct(self, struct: Expression) -> Expression:
        assert isinstance(struct.type, t.StructType)
        names = struct.type.names
        written = self.record(names, [get_field(struct, i) for i in range(len(names))])
        return native(t.STRING, "CASE WHEN $0 IS NOT NULL THEN $1 END", struct, written)

    def _key(self, key: Expression) -> Expression:
        """Spark prints a key's internal value."""
        match key.type:
            case t.DateType():
                return native(t.STRING, "($0 - DATE '1970-01-01')::VARCHAR", key)
            case t.TimestampType() | t.TimestampNTZType():
                return native(t.STRING, "epoch_us($0)::VARCHAR", key)
            case t.StructType(fields):
                members = [self._key(get_field(key, i)) for i in range(len(fields))]
                listed = ", ".join(f"coalesce(${i}, 'null')" for i in range(len(fields)))
                return native(t.STRING, f"'[' || concat_ws(',', {listed}) || ']'", *members)
            case t.StringType() | t.NumericType() | t.BooleanType() | t.NullType():
                return self._printer.text(key)
        raise Unsupported(f"writing a map with keys of {key.type.sql} as JSON")


def _quoted(text: Expression) -> Expression:
    return native(t.STRING, "to_json($0)::VARCHAR", text)
