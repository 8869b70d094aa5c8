"""What text, CSV and JSON files share: Python moves their lines, and the engine does the rest."""

import codecs
import uuid
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported, quoted
from lochan.functions.text_options import TextOptions, unless_malformed
from lochan.plan import build
from lochan.plan import operators as op
from lochan.plan.streams import StreamScan
from lochan.plan.typed import Column, Expression, literal
from lochan.tables.files import lines
from lochan.tables.files.format import FileFormat, Reading, StagedFile
from lochan.tables.side_by_side import side_by_side
from lochan.tables.table import Table

Partition = tuple[str | None, ...]
_LARGE_BYTES = 2**20
_LINE_BYTES = 100  # a guess, for planning joins


def is_large(reading: Reading) -> bool:
    """Whether to convert texts by pieces. No piece spans files, and each may need a query."""
    sizes = reading.files["size"].to_pylist()
    return bool(sum(sizes) >= _LARGE_BYTES * max(len(sizes) / 4, 1))


def stream(
    reading: Reading,
    columns: Sequence[Column],
    read: Callable[[str], Iterator[Any]],
    parse: Callable[[Any], Sequence[pa.Array]] | None = None,
) -> StreamScan:
    """`read` gives one file's batches, as arrays for `columns`, or as pieces that `parse` makes
    those of on any thread. The `per_file` columns follow.
    """

    def table(found: tuple[int, Any]) -> pa.Table:
        index, piece = found
        arrays = parse(piece) if parse else piece
        same = pa.repeat(index, len(arrays[0]) if reading.per_file else 0)
        values = [reading.files[name].take(same) for _, name in reading.per_file]
        return pa.Table.from_arrays([*arrays, *values], [""] * len(output))

    def tables() -> Iterator[pa.Table]:
        paths = enumerate(reading.files["path"].to_pylist())
        pieces = ((index, piece) for index, path in paths for piece in read(path))
        return side_by_side(table, pieces) if parse else map(table, pieces)

    output = (*columns, *(column for column, _ in reading.per_file))
    size = sum(reading.files["size"].to_pylist())
    return StreamScan(output, reading.files, tables, size // _LINE_BYTES)


def by_mode(
    reading: Reading,
    rows: op.Operator,
    values: Mapping[int, Expression],
    is_bad: Expression,
    record: Expression,
    options: TextOptions,
) -> op.Operator:
    """`values` are by the id of each stored column but the one for corrupt records."""
    if [column.name for column in reading.stored] == [options.corrupt_column]:
        raise AnalysisError(
            "UNSUPPORTED_FEATURE.QUERY_ONLY_CORRUPT_RECORD_COLUMN",
            f"Only the columns that are read can be corrupt, and {options.corrupt_column} is"
            " the only one. Read another as well, or cache the rows first.",
        )
    if options.mode == "DROPMALFORMED":
        rows = op.where(rows, build.negate(is_bad))
    elif options.mode == "FAILFAST":
        is_kept = build.negate(is_bad)
        rows = op.where(rows, unless_malformed(is_kept, is_bad, record, "FAILED_READ_FILE.NO_HINT"))
    corrupt = build.native(t.STRING, "CASE WHEN $0 THEN $1 END", is_bad, record)
    values = {c.id: values.get(c.id, corrupt) for c in reading.stored}
    return op.Project(reading.output, rows, tuple(values.get(c.id, c) for c in reading.output))


def cannot_hold(format: str, field: t.StructField) -> AnalysisError:
    message = f"{format} files cannot hold {quoted(field.name)}, of the type {field.type.sql}."
    return AnalysisError("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", message)


class TextualFormat(FileFormat):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.encoding = lines.encoding_of(table.options)
        self.separator = lines.separator_of(table.options)

    @abstractmethod
    def line(self, names: Sequence[str], values: Sequence[Expression]) -> Expression:
        """With its separator; or empty, for a row that is left out. Never NULL."""

    def prepared(self, rows: op.Operator, width: int) -> op.Operator:
        """Its first columns are what `line` gets. DuckDB is slow to plan one wide expression."""
        return rows

    def header(self, names: Sequence[str]) -> str:
        return ""

    def ended(self, text: Expression, template: str = "concat($0, $1)") -> Expression:
        return build.native(t.STRING, template, text, literal(self.separator or "\n", t.STRING))

    @property
    def suffix(self) -> str:
        return self.extension + lines.CODECS[self._codec][0]

    @property
    def _codec(self) -> str:
        options = self.table.options
        codec = options.get("compression", options.get("codec", "none")).lower()
        codec = codec.removeprefix("org.apache.hadoop.io.compress.").removesuffix("codec")
        if codec not in lines.CODECS:
            raise Unsupported(f"the codec {codec} for text", f"Use {', '.join(lines.CODECS)}.")
        return codec

    def write(
        self, rows: op.Operator, schema: t.StructType, directory: str, max_rows: int | None
    ) -> list[StagedFile]:
        width = len(schema.fields)
        keys = rows.output[width:]
        rows = self.prepared(rows, width)
        plan = op.project(rows, [("line", self.line(schema.names, rows.output[:width])), *keys])
        files = _Files(directory, self.header(schema.names), self.encoding, self._codec, max_rows)
        for batch in self.table.engine.stream(plan):
            for partition, texts in _by_partition(batch):
                files.add(partition, texts)
        if not keys and not files.staged:
            files.start(())
        return files.staged


def _by_partition(batch: pa.RecordBatch) -> Iterator[tuple[Partition, pa.Array]]:
    if batch.num_columns == 1:
        yield (), batch[0]
        return
    names = [str(index) for index in range(batch.num_columns)]
    table = pa.Table.from_arrays(batch.columns, names)
    groups = table.group_by(names[1:], use_threads=False).aggregate([("0", "list")])
    partitions = zip(*(groups[name].to_pylist() for name in names[1:]), strict=True)
    yield from zip(partitions, (texts.values for texts in groups["0_list"]), strict=True)


@dataclass
class _File:
    path: str
    encoder: codecs.IncrementalEncoder
    rows: int = 0


class _Files:
    """None stays open, so there may be any number of partitions."""

    def __init__(
        self, directory: str, header: str, encoding: str, codec: str, max_rows: int | None
    ) -> None:
        self.staged: list[StagedFile] = []
        self._directory, self._header, self._encoding = directory, header, encoding
        self._compress = lines.CODECS[codec][1]
        self._max_rows = max_rows or 2**62
        self._current: dict[Partition, _File] = {}

    def start(self, partition: Partition) -> _File:
        # Java marks UTF-16, and writes it and UTF-32 with the high byte first.
        mark = "\ufeff" if self._encoding == "utf-16" else ""
        encoding = self._encoding + "-be" * (self._encoding in ("utf-16", "utf-32"))
        encoder = codecs.getincrementalencoder(encoding)("replace")
        file = self._current[partition] = _File(f"{self._directory}/{uuid.uuid4()}", encoder)
        self.staged.append(StagedFile(file.path, partition))
        self._append(file, encoder.encode(mark + self._header))
        return file

    def add(self, partition: Partition, texts: pa.Array) -> None:
        import pyarrow.compute as pc

        while len(texts):
            file = self._current.get(partition)
            if file is None or file.rows == self._max_rows:
                file = self.start(partition)
            count = min(len(texts), self._max_rows - file.rows)
            joined = pc.binary_join(pa.ListArray.from_arrays([0, count], texts), "")[0]
            is_utf8 = self._encoding == "utf-8"
            self._append(
                file, joined.as_buffer() if is_utf8 else file.encoder.encode(joined.as_py())
            )
            file.rows += count
            texts = texts[count:]

    def _append(self, file: _File, data: bytes | pa.Buffer) -> None:
        with open(file.path, "ab") as handle:
            handle.write(self._compress(data))
