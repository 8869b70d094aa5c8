"""A footer must agree with itself and with the pages, before bytes are copied on its word."""

from itertools import pairwise

from lochan.engine import parquet_metadata as m
from lochan.tables.splice.chunks import Chunk, chunks_of
from lochan.tables.splice.schema import leaf_paths

_DEEPEST = 1_000


def check_footer(file: memoryview, footer: m.FileMetaData, footer_start: int) -> None:
    _check_tree(footer.schema)
    paths = list(leaf_paths(footer.schema[1:]))
    rows = [group.num_rows for group in footer.row_groups]
    _require(sum(rows) == footer.num_rows and min(rows, default=0) >= 0)
    _require(len(footer.column_orders or ()) == len(paths))
    flat = [all(element.repetition_type != m.REPEATED for element in path) for path in paths]
    placed: list[tuple[int, Chunk | None]] = [(footer_start, None)]
    for group in filter(lambda group: group.num_rows, footer.row_groups):
        chunks = chunks_of(file, group)
        for column, chunk, path, is_flat in zip(group.columns, chunks, paths, flat, strict=True):
            meta = chunk.meta
            _require(meta.type == path[-1].type and meta.codec in m.ALL_CODECS)
            _require(meta.num_values == group.num_rows or not is_flat)
            _require(meta.num_values >= group.num_rows)
            assert column.meta_data
            placed.append((m.start_of(column.meta_data), chunk))
    placed.sort(key=lambda pair: pair[0])
    _require(placed[0][0] >= len(m.MAGIC) and placed[-1][1] is None)
    end = len(m.MAGIC)
    for (start, one), (following, _) in pairwise(placed):
        assert one
        follows, end = start == end, start + one.meta.total_compressed_size
        _require(start < end <= following)
        # Neighbours vouch for a chunk's ends. Beside a gap, only its pages can.
        if not follows or end < following:
            pages = [page for page in one.pages() if page.type != m.DICTIONARY_PAGE]
            _require(sum(page.num_values for page in pages) == one.meta.num_values)


def _check_tree(schema: list[m.SchemaElement]) -> None:
    unread = [1]  # at each level
    for element in schema:
        children = element.num_children or 0
        _require(0 < len(unread) < _DEEPEST and children >= 0)
        unread[-1] -= 1
        unread.append(children)
        while unread and not unread[-1]:
            unread.pop()
    _require(not unread)


def _require(holds: bool) -> None:
    if not holds:
        raise OSError("The footer does not agree with the file.")
