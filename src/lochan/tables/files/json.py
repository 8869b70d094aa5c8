"""JSON files: a value on each line, or with `multiLine` one in each file."""

import codecs
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial

import pyarrow as pa

from lochan.core import types as t
from lochan.functions.json.inference import Inference
from lochan.functions.json.reading import is_malformed, typed_value
from lochan.functions.json.records import RecordReader, held_type
from lochan.functions.json.syntax import Syntax
from lochan.functions.json.writing import JsonWriter
from lochan.functions.text_options import PATTERNS, TextOptions
from lochan.plan import build
from lochan.plan import operators as op
from lochan.plan.typed import Expression, new_column
from lochan.storage.base import Entry
from lochan.tables.files import lines
from lochan.tables.files.format import Reading
from lochan.tables.files.textual import TextualFormat, by_mode, is_large, stream

# Gives some records as they are parsed, and as they are shown if malformed.
Piece = Callable[[], tuple[pa.Array, pa.Array]]


class Json(TextualFormat):
    extension = ".json"

    @cached_property
    def _options(self) -> TextOptions:
        return TextOptions(self.table.options, self.table.context)

    def infer(self, files: Sequence[Entry]) -> t.StructType:
        inference = Inference(self._options)
        for path in self.table.readable(files):
            for piece in self._pieces(path):
                inference.add_records(piece()[0])
        schema = inference.schema()
        if self._options.corrupt_column in schema.names and not self._options.multi_line:
            cause = "If a value takes several lines, set the option `multiLine`."
            lines.warn(self.table.location, f"has lines that are no JSON objects. {cause}")
        return schema

    def scan(self, reading: Reading) -> op.Operator:
        options = self._options
        options.data_fields(reading.schema)
        stored = [column for column in reading.stored if column.name != options.corrupt_column]
        # With no field to read, a record must still be parsed to be counted.
        data = t.StructType(tuple(c.field for c in stored) or (t.StructField("\uffff", t.STRING),))
        syntax = Syntax.of(options.given)
        RecordReader(data, syntax, in_file=True)  # refuses a type now, and not on the first row
        shows_text = len(stored) < len(reading.stored) or options.mode == "FAILFAST"

        exactly = partial(typed_value, options=options)
        # Arrow can convert a time that is not nested. Any other is still text for the engine.
        times = {i: c.type for i, c in enumerate(stored) if c.type in PATTERNS}
        times = times if is_large(reading) else {}

        def parse(piece: Piece) -> Sequence[pa.Array]:
            texts, sources = piece()
            found = RecordReader(data, syntax, in_file=True).read(texts)
            shown = sources.take(found.sources) if shows_text else pa.nulls(len(found.values))
            values, is_bad = found.values.flatten()[: len(stored)], found.is_bad
            if times:
                from lochan.tables.files.text_values import typed, with_faults

                given = [values[index] for index in times]
                made = typed(self.table.engine, given, list(times.values()), options, exactly)
                is_bad = with_faults(is_bad, given, made)
                for index, value in zip(times, made, strict=True):
                    values[index] = value
            return [is_bad, shown, *values]

        failed, record = new_column("is_bad", t.BOOLEAN), new_column("record", t.STRING)
        for data_type in times.values():  # refuses a pattern now
            exactly(record, data_type)
        held, values, faults = [], dict[int, Expression](), list[Expression]([failed])
        for index, column in enumerate(stored):
            held.append(one := new_column("held", times.get(index) or held_type(column.type)))
            if one.type == column.type:
                values[column.id] = one
            else:
                values[column.id] = exactly(one, column.type)
                faults.append(is_malformed(one, column.type, options))
        rows = stream(reading, [failed, record, *held], self._pieces, parse)
        return by_mode(reading, rows, values, build.any_of(faults), record, options)

    def _pieces(self, path: str) -> Iterator[Piece]:
        is_whole, encoding = self._options.multi_line, self.encoding
        is_given = "encoding" in self.table.options or "charset" in self.table.options
        if is_whole and not is_given:
            encoding = lines.json_encoding(path).removesuffix("-sig")

        def texts(block: bytes) -> tuple[pa.Array, pa.Array]:
            shown = records(mended := lines.mended(block, path, encoding))
            # Where Spark's parser takes the bytes themselves, a bad one spoils its record.
            if mended == block or (is_whole and is_given):
                return shown, shown
            return _spoilt(shown, records(block)), shown

        def records(block: bytes) -> pa.Array:
            if is_whole:
                return lines.as_string(block.removeprefix(codecs.BOM_UTF8))
            return lines.split(lines.joined(block, self.separator), self.separator)

        if is_whole:
            return iter([partial(texts, lines.whole(path, encoding))])
        return (partial(texts, block) for block in lines.blocks(path, encoding, self.separator))

    def line(self, names: Sequence[str], values: Sequence[Expression]) -> Expression:
        return self.ended(JsonWriter(self._options).record(names, values))


def _spoilt(mended: pa.Array, original: pa.Array) -> pa.Array:
    import pyarrow.compute as pc

    return pc.if_else(pc.equal(mended, original), mended, "?")
