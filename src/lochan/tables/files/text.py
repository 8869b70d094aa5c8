"""Text files: a row for each line."""

from collections.abc import Iterator, Sequence

import pyarrow as pa

from lochan.core import types as t
from lochan.core.errors import AnalysisError, Unsupported
from lochan.plan import operators as op
from lochan.plan.typed import Expression, new_column
from lochan.storage.base import Entry
from lochan.tables.files import lines
from lochan.tables.files.format import Reading
from lochan.tables.files.textual import TextualFormat, cannot_hold, stream


class Text(TextualFormat):
    extension = ".txt"

    def infer(self, files: Sequence[Entry]) -> t.StructType:
        return t.StructType((t.StructField("value", t.STRING),))

    def check(self, schema: t.StructType) -> None:
        if self.encoding != "utf-8":
            raise Unsupported("the option encoding on text files, which Spark reads as UTF-8")
        for field in schema.fields:
            if t.without_char_types(field.type) != t.STRING:
                raise cannot_hold("Text", field)
        if len(schema.fields) > 1:
            message = f"Text files hold one column, and not {len(schema.fields)}."
            raise AnalysisError("TEXT_DATA_SOURCE_WITH_MULTIPLE_COLUMNS", message)

    def scan(self, reading: Reading) -> op.Operator:
        is_whole = self.table.options.boolean("wholetext")

        def read(path: str) -> Iterator[Sequence[pa.Array]]:
            if is_whole:
                text = lines.mended(lines.whole(path, self.encoding), path, self.encoding)
                yield [lines.as_string(text)]
                return
            for block in lines.blocks(path, self.encoding, self.separator):
                text = lines.joined(lines.mended(block, path, self.encoding), self.separator)
                yield [lines.split(text, self.separator)]

        rows = stream(reading, reading.stored or [new_column("value", t.STRING)], read)
        return op.project(rows, reading.output)

    def line(self, names: Sequence[str], values: Sequence[Expression]) -> Expression:
        return self.ended(values[0])
