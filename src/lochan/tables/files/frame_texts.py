"""`spark.read.json` and `spark.read.csv` of a DataFrame, whose strings are the records."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import cached_property, partial

import pyarrow as pa

from lochan.core import types as t
from lochan.core.settings import Options
from lochan.engine.engine import Engine
from lochan.engine.spool import spooled
from lochan.functions.context import Context
from lochan.plan import operators as op
from lochan.plan.typed import Column, Expression, column_for
from lochan.storage.base import Entry
from lochan.tables.files.csv import Csv
from lochan.tables.files.csv_records import Piece, records_of, without, without_blanks
from lochan.tables.files.format import FileFormat, Reading
from lochan.tables.files.json import Json
from lochan.tables.files.table import FilesTable

_NAME = "/DataFrame"  # stands for a path, in warnings and plans
_OF_FILES = ("multiLine", "encoding", "charset", "lineSep")


class FrameTexts(FilesTable):
    """A source that reads `texts`, a plan of one column, as if its rows were a file's lines."""

    hidden_fields = ()

    def __init__(
        self,
        format: str,
        texts: op.Operator,
        declared: t.StructType | None,
        options: Options,
        engine: Engine,
        context: Context,
    ) -> None:
        super().__init__(format, [_NAME], options.without(*_OF_FILES), engine, context, None)
        self._plan, self._schema = texts, declared

    @cached_property
    def file_format(self) -> FileFormat:
        return _Json(self) if self.format == "json" else _Csv(self)

    @cached_property
    def held(self) -> pa.Table:
        """On disk, since inference and the scan must read the same rows."""
        texts = (batch[0].drop_null().cast(pa.string()) for batch in self.engine.stream(self._plan))
        batches = (pa.record_batch({"text": text}) for text in texts)
        return spooled(pa.schema({"text": pa.string()}), batches)

    @cached_property
    def schema(self) -> t.StructType:
        if self._schema is None:
            return self.file_format.infer([Entry(_NAME, _NAME, False, self.held.nbytes, 0)])
        self.file_format.check(self._schema)
        found = t.as_nullable(t.without_char_types(self._schema))
        assert isinstance(found, t.StructType)
        return found

    def scan(self, columns: Sequence[Column], predicates: Sequence[Expression]) -> op.Operator:
        """Spark parses every field here, so one that is not read can make a record corrupt."""
        wanted = {column.name: column for column in columns}
        stored = tuple(wanted.get(f.name) or column_for(f) for f in self.schema.fields)
        files = pa.table({"path": [_NAME], "size": [self.held.nbytes]})
        return op.project(self.file_format.scan(Reading(files, self.schema, stored)), columns)


class _Json(Json):
    table: FrameTexts

    def _pieces(self, path: str) -> Iterator[Callable[[], tuple[pa.Array, pa.Array]]]:
        return (partial(tuple, [chunk] * 2) for chunk in self.table.held[0].chunks if len(chunk))


class _Csv(Csv):
    table: FrameTexts

    def _pieces(self, path: str) -> Generator[Piece, None, None]:
        return without_blanks(iter(self.table.held[0].chunks), path, self._options)

    def _data(self, path: str, names: Sequence[str] | None) -> Iterator[Piece]:
        """Spark drops every record that equals the header."""
        with closing(self._pieces(path)) as pieces:
            first = next(pieces, None) if self._options.header else None
        header = None if first is None else records_of(first, self._options)[0].as_py()
        return (without(header, piece, self._options) for piece in super()._data(path, names))
