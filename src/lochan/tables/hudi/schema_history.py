"""Schema on read: every schema that a table has had. A file has the one of its own instant.

Each commit repeats the whole history in `.hoodie/.schema`, since Hudi looks only at the files
of instants that are still active.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import msgspec
import pyarrow as pa
from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow
from lochan.core.errors import Unsupported
from lochan.core.settings import Settings
from lochan.engine.engine import Engine
from lochan.functions.casts.cast import cast
from lochan.functions.casts.nested import rebuild, repack
from lochan.functions.context import Context
from lochan.plan import operators as op
from lochan.plan.expressions import Name
from lochan.plan.typed import Column, Expression, column_for, literal
from lochan.tables.evolution import parts
from lochan.tables.hudi import internal_schema
from lochan.tables.hudi.commit_metadata import LATEST_SCHEMA, CommitMetadata
from lochan.tables.hudi.errors import damaged
from lochan.tables.hudi.internal_schema import NO_SCHEMA, Node, members
from lochan.tables.hudi.promotions import promote, promote_array
from lochan.tables.hudi.schema import META_COLUMNS, from_avro
from lochan.tables.hudi.timeline import Timeline

if TYPE_CHECKING:
    from lochan.tables.hudi.reader import Reader

_FILE_NAME = re.compile(r"(\d+)(?:_\d+)?\.schemacommit")


class Version:
    """An earlier schema, and how its values come to be in the present one."""

    def __init__(self, then: Node, now: Node) -> None:
        self.schema = internal_schema.data_schema(then)
        old = {member["id"]: member for member in members(then)}
        self._pairs = {
            new["name"]: (old.get(new["id"]), new)
            for new in members(now)
            if new["name"] not in META_COLUMNS
        }

    def changed(self) -> Iterator[str]:
        """The present names of the columns that its files do not hold just as they are now."""
        for name, (old, new) in self._pairs.items():
            if old is None or (old["name"], old["type"]) != (name, new["type"]):
                yield name

    def stored(self, field: t.StructField) -> t.StructField | None:
        """What its files hold for this column. Meta and hidden columns are always the same."""
        if field.name not in self._pairs:
            return field
        old = self._pairs[field.name][0]
        return old and self.schema.find(old["name"])

    def value(self, engine: Engine, stored: Column | None, field: t.StructField) -> Expression:
        if stored is None:
            return literal(None, field.type)
        if field.name not in self._pairs:
            return stored
        old, new = self._pairs[field.name]
        assert old is not None
        return _converted(engine, stored, old["type"], new["type"], field.type)

    def arrays(
        self, engine: Engine, stored: Mapping[str, Any], schema: t.StructType
    ) -> dict[str, Any]:
        """The columns of a log block, by their lower-case names."""
        found = {}
        for field in schema.fields:
            old = self.stored(field)
            if old is None or old.name.lower() not in stored:
                continue
            array, column = (
                promote_array(engine, stored[old.name.lower()], old.type),
                column_for(old),
            )
            if (value := self.value(engine, column, field)) is not column:
                rows = op.ArrowScan((column,), pa.Table.from_arrays([array], [column.name]))
                array = engine.collect(op.project(rows, [("now", value)]))[0]
            found[field.name.lower()] = array.cast(to_arrow(field.type))
        return found


class History:
    """`schemas` are newest first. The newest takes in what writers added without giving ids."""

    def __init__(self, schemas: Sequence[Node], schema: t.StructType) -> None:
        self.schemas = [internal_schema.evolved(schemas[0], schema), *schemas[1:]]

    def version_at(self, time: str) -> Version | None:
        """None for the present schema. Files from before the first are matched to it by name."""
        begun = (i for i, one in enumerate(self.schemas) if one["version_id"] <= int(time))
        index = next(begun, len(self.schemas) - 1)
        return self._versions[index - 1] if index else None

    @cached_property
    def changed(self) -> frozenset[str]:
        return frozenset(name for version in self._versions for name in version.changed())

    @cached_property
    def _versions(self) -> list[Version]:
        return [Version(then, self.schemas[0]) for then in self.schemas[1:]]


def load(reader: "Reader", time: str) -> History:
    """As the commit at this time left it."""
    storage, directory = reader.table.storage, _directory(reader)
    files = list(filter(None, map(_FILE_NAME.fullmatch, storage.names(directory))))
    try:
        if not files:
            raise ValueError("it has no file")
        name = max((f[0] for f in files if f[1] <= time), default=min(f[0] for f in files))
        data = storage.read(f"{directory}/{name}")
        later = sum(one["version_id"] > int(time) for one in _parsed(data)[:-1])
        return _history(data, later, reader.data_schema)
    except (ValueError, LookupError, TypeError, msgspec.DecodeError) as error:
        raise damaged(f"The history of schemas in {directory}", error) from None


def record(
    reader: "Reader",
    timeline: Timeline,
    time: str,
    metadata: CommitMetadata,
    renamed: Mapping[Name, str],
) -> CommitMetadata:
    """Stores the history for a commit that is about to complete, and names its schema in it.

    A table that has no history starts one, from the schema that `reader` shows.
    """
    extra = metadata.extra_metadata or {}
    schemas = list((reader.history or History([NO_SCHEMA], reader.data_schema)).schemas)
    new = internal_schema.evolved(schemas[0], from_avro(extra["schema"] or ""), renamed)
    if new != schemas[0]:
        _check_sparks_types(new, schemas[0])
        schemas.insert(0, new | {"version_id": int(time)})
    storage, directory = timeline.storage, _directory(reader)
    needed = {instant.time for instant in timeline.instants} - {time}
    for name in storage.names(directory):
        if (found := re.match(r"\.?(\d+)", name)) and found[1] not in needed:
            storage.delete(f"{directory}/{name}")
    name = f"{time}_{timeline.new_time()}" if timeline.config.layout_version >= 2 else time
    storage.put(f"{directory}/{name}.schemacommit", msgspec.json.encode({"schemas": schemas}))
    latest = msgspec.json.encode(schemas[0]).decode()
    return replace(metadata, extra_metadata=extra | {LATEST_SCHEMA: latest})


def retyped(engine: Engine, value: Expression, target: t.DataType) -> Expression:
    """NULL for a value that the new type cannot hold."""
    if value.type == target or target in (t.STRING, t.DOUBLE):
        return promote(value, target)
    if not isinstance(value.type, t.NumericType) or not isinstance(target, t.NumericType):
        value = promote(value, t.STRING)
    return cast(value, target, Context(Settings({}), engine.evaluate), is_try=True)


def _check_sparks_types(*schemas: Node) -> None:
    for schema in schemas:
        if t.TIMESTAMP_NTZ in t.nested_types(internal_schema.data_schema(schema)):
            raise Unsupported(
                "schema on read in a Hudi table with a TIMESTAMP_NTZ",
                "Spark cannot parse such a schema, and would silently match old files by name.",
            )


def _converted(
    engine: Engine, value: Expression, old: Node, new: Node, target: t.DataType
) -> Expression:
    if old == new:
        return value
    if isinstance(new, str):
        return retyped(engine, value, target)
    before, after, fields = members(old), members(new), parts(target)
    is_struct = isinstance(target, t.StructType)
    places = {member["id"]: index for index, member in enumerate(before)}
    sources = [places.get(m["id"]) if is_struct else index for index, m in enumerate(after)]

    def convert(part: Expression, index: int) -> Expression:
        source, kind = sources[index], fields[index].type
        if source is None:
            return literal(None, kind)
        return _converted(engine, part, before[source]["type"], after[index]["type"], kind)

    if isinstance(target, t.StructType):
        return repack(value, target, [source or 0 for source in sources], convert)
    return rebuild(value, target, convert)


@lru_cache(maxsize=64)
def _parsed(data: bytes) -> list[Node]:
    return sorted(msgspec.json.decode(data)["schemas"], key=lambda one: -one["version_id"])


@lru_cache(maxsize=64)
def _history(data: bytes, skipped: int, schema: t.StructType) -> History:
    """One object for many commits, since merged logs are cached by it."""
    return History(_parsed(data)[skipped:], schema)


def _directory(reader: "Reader") -> str:
    return f"{reader.table.location}/.hoodie/.schema"
