"""The hidden `_metadata` column: where a row is stored."""

from collections.abc import Callable, Sequence

from lochan.core import types as t
from lochan.plan import build, dialect
from lochan.plan.typed import Expression, literal
from lochan.storage import locations

NAME = "_metadata"
_FILE = {
    "file_path": t.STRING,
    "file_name": t.STRING,
    "file_size": t.LONG,
    "file_block_start": t.LONG,
    "file_block_length": t.LONG,
    "file_modification_time": t.TIMESTAMP,
}
_TRACKING = dict.fromkeys(
    ("row_id", "base_row_id", "default_row_commit_version", "row_commit_version"), t.LONG
)


def field(tracks_rows: bool, has_positions: bool = True) -> t.StructField:
    types = _FILE | ({"row_index": t.LONG} if has_positions else {})
    types |= _TRACKING if tracks_rows else {}
    members = tuple(t.StructField(name, type, nullable=False) for name, type in types.items())
    return t.StructField(NAME, t.StructType(members), nullable=False)


def uri(path: str) -> str:
    return locations.escape(locations.to_uri(path))


def value(
    data_type: t.StructType,
    of_file: Callable[[str, t.DataType], Expression],
    position: Expression | None,
    tracking: Sequence[Expression],
) -> Expression:
    """`of_file` gives `uri`, or what Delta's `add` action would say of the file."""
    path, size = of_file("uri", t.STRING), of_file("size", t.LONG)
    modified = of_file("modificationTime", t.LONG)
    members = [
        path,
        build.native(t.STRING, "string_split($0, '/')[-1]", path),
        size,
        literal(0, t.LONG),
        size,
        build.native(t.TIMESTAMP, "make_timestamptz($0 * 1000)", modified),
        *([] if position is None else [position]),
    ]
    if tracking:
        defaults = (of_file(name, t.LONG) for name in ("baseRowId", "defaultRowCommitVersion"))
        members += [tracking[0], *defaults, tracking[1]]
    template = dialect.struct_pack(data_type, [f"${index}" for index in range(len(members))])
    return build.native(data_type, template, *members)
