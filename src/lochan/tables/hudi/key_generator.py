"""Record keys and partition paths, spelled exactly as Hudi's key generators spell them."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from lochan.core import types as t
from lochan.functions.casts.to_string import Printer
from lochan.functions.context import Context
from lochan.plan import build, dialect
from lochan.plan.typed import Expression, literal
from lochan.tables.field_paths import value_at
from lochan.tables.hudi.table_config import TableConfig
from lochan.tables.hudi.timestamp_paths import TimestampPaths
from lochan.tables.hudi.write_config import WriteConfig
from lochan.tables.hudi.write_options import field_path
from lochan.tables.partitions import DEFAULT_PARTITION, RESERVED

Row = Mapping[str, Expression]

_RESERVED = dialect.string(RESERVED.pattern)
_ESCAPED = (
    f"CASE WHEN regexp_matches($0, {_RESERVED}) THEN array_to_string(list_transform("
    f"string_split($0, ''), lambda ch: CASE WHEN regexp_matches(ch, {_RESERVED})"
    " THEN printf('%%%02X', unicode(ch)) ELSE ch END), '') ELSE $0 END"
)


class KeyGenerator(Struct, frozen=True):
    schema: t.StructType
    config: TableConfig
    write: WriteConfig
    context: Context

    def values(self, row: Row, names: Iterable[str], role: str) -> list[Expression]:
        """A name may be dotted, for a field of a struct."""
        paths = (field_path(self.schema, name, role) for name in names)
        return [value_at(row[root.name], (f.name for f in rest)) for root, *rest in paths]

    def key_values(self, row: Row) -> list[Expression]:
        return self.values(row, self.config.record_key_fields, "record key")

    def ordering_values(self, row: Row) -> list[Expression]:
        return self.values(row, self.write.ordering_fields, "ordering")

    def lacks_key(self, row: Row) -> Expression:
        """Some fields of a composite key may be NULL or empty, but not all."""
        return build.all_of(
            build.native(t.BOOLEAN, "coalesce($0 = '', TRUE)", value)
            if value.type in (t.STRING, t.BINARY)
            else build.is_null(value)
            for value in self.key_values(row)
        )

    def record_key(self, row: Row, bare: bool) -> Expression:
        values = self.key_values(row)
        if len(values) == 1 and (bare or self.config.key_generator != "COMPLEX"):
            return self.text(values[0])
        parts: list[Expression] = []
        for name, value in zip(self.config.record_key_fields, values, strict=True):
            text = self.text(value)
            if value.type in (t.STRING, t.BINARY):
                text = build.native(t.STRING, "if($0 = '', '__empty__', $0)", text)
            parts.append(literal(f"{',' if parts else ''}{name}:", t.STRING))
            parts.append(build.native(t.STRING, "coalesce($0, '__null__')", text))
        return concat(*parts)

    def partition_path(self, row: Row) -> Expression:
        names = self.config.partition_fields
        parts: list[Expression] = []
        for name, value in zip(names, self.values(row, names, "partition"), strict=True):
            is_formatted = name in self.write.timestamp_fields
            if value.type == t.TIMESTAMP and self.write.from_sql and not is_formatted:
                seconds = r"replace(regexp_replace($0, '\.\d+$', ''), ':', '%3A')"
                text: Expression = build.native(t.STRING, seconds, self._printed(value))
            else:
                text = self._times.text(name, value) if is_formatted else self.text(value)
                if self.write.url_encode:
                    text = build.native(t.STRING, _ESCAPED, text)
            prefix = ("/" if parts else "") + (f"{name}=" if self.write.hive_style else "")
            or_default = f"coalesce(nullif($0, ''), '{DEFAULT_PARTITION}')"
            parts += [literal(prefix, t.STRING), build.native(t.STRING, or_default, text)]
        return concat(*parts) if parts else literal("", t.STRING)

    def text(self, value: Expression) -> Expression:
        """Java's `toString` of the value as an Avro record holds it."""
        if value.type == t.TIMESTAMP and self.write.timestamps_as_text:
            template = "if(contains($0, '.'), $0, $0 || '.0')"
            return build.native(t.STRING, template, self._printed(value))
        if value.type == t.BINARY:
            return build.native(t.STRING, "lower(hex($0))", value)
        if value.type in (t.TIMESTAMP, t.TIMESTAMP_NTZ):
            return build.native(t.STRING, "epoch_us($0)::VARCHAR", value)
        return self._printed(value)

    @property
    def _times(self) -> TimestampPaths:
        from tzlocal import get_localzone_name

        write, zone = self.write, get_localzone_name() or "UTC"
        return TimestampPaths(write.timestamp_options, zone, write.timestamps_as_text)

    def _printed(self, value: Expression) -> Expression:
        return Printer(self.context.settings.time_zone, plain=False).text(value)


def concat(*parts: Expression) -> Expression:
    arguments = ", ".join(f"${index}" for index in range(len(parts)))
    return build.native(t.STRING, f"concat({arguments})", *parts)
