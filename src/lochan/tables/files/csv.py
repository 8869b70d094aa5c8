"""CSV files."""

from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from operator import itemgetter

import pyarrow as pa

from lochan.core import types as t
from lochan.core.errors import ExecutionError
from lochan.functions.casts.rules import NESTED
from lochan.functions.csv import inference, writing
from lochan.functions.csv.options import CsvOptions
from lochan.functions.csv.reading import is_malformed, present, token_at, typed_value
from lochan.functions.csv.tokens import QUOTED_EMPTY, split, tokens
from lochan.plan import build
from lochan.plan import operators as op
from lochan.plan.typed import AggregateCall, Column, Expression, literal, new_column
from lochan.storage.base import Entry
from lochan.tables.files import lines
from lochan.tables.files.csv_records import Piece, pieces, records_of, without
from lochan.tables.files.format import Reading
from lochan.tables.files.textual import TextualFormat, by_mode, cannot_hold, is_large, stream

_SAMPLE = 1000  # records, which show most of the columns that are strings
_WIDE = 100  # columns
# DuckDB's search for common subexpressions is quadratic, and does not enter a CASE.
_UNSHARED = "CASE WHEN random() < 2 THEN $0 END"


class Csv(TextualFormat):
    extension = ".csv"

    @cached_property
    def _options(self) -> CsvOptions:
        return CsvOptions(self.table.options, self.table.context)

    def check(self, schema: t.StructType) -> None:
        for field in schema.fields:
            if isinstance(field.type, NESTED | t.VariantType | t.CalendarIntervalType):
                raise cannot_hold("CSV", field)

    def infer(self, files: Sequence[Entry]) -> t.StructType:
        options = self._options
        paths = self.table.readable(files)
        # Spark reads the largest file first, so that one's header names the columns.
        largest = sorted(zip(files, paths, strict=True), key=lambda pair: -pair[0].size)
        with closing(piece for _, path in largest for piece in self._pieces(path)) as pieces:
            sample = records_of(next(pieces, b""), options)[:_SAMPLE]
        if not len(sample):
            return t.StructType()
        first = sample[0].as_py()
        names = self._names(split(first, options.dialect))
        found: dict[int, t.DataType | None] = {}
        if options.given.boolean("inferSchema"):
            header = first if options.header else None
            record = new_column("record", t.STRING)
            rows = op.ArrowScan((record,), pa.table([without(header, sample, options)], [""]))
            texts = self._texts(rows, range(len(names)))
            found = self._types(texts, texts)
            if unsure := [index for index in range(len(names)) if found.get(index) != t.STRING]:
                listed = pa.table({"path": paths, "size": [file.size for file in files]})
                found |= self._types_in(
                    Reading(listed, t.StructType(), ()), len(names), unsure, header
                )
        fields = (t.StructField(name, found.get(i) or t.STRING) for i, name in enumerate(names))
        return t.StructType(tuple(fields))

    def _names(self, row: Sequence[str]) -> list[str]:
        if not self._options.header:
            return [f"_c{index}" for index in range(len(row))]
        fold = str if self.table.context.settings.case_sensitive else str.lower
        counts = Counter(map(fold, row))
        return [
            f"_c{index}"
            if name in ("", QUOTED_EMPTY, self._options.null_value)
            else name + (str(index) if counts[fold(name)] > 1 else "")
            for index, name in enumerate(row)
        ]

    def _types_in(
        self, reading: Reading, width: int, places: Sequence[int], header: str | None
    ) -> dict[int, t.DataType | None]:
        def read(path: str) -> Iterator[Piece]:
            # Without multiLine, Spark takes another file's different header for values here.
            found = self._data(path, None) if self._options.multi_line else self._pieces(path)
            return (without(header, piece, self._options) for piece in found)

        texts = witnesses = self._texts(self._records(reading, read), places)
        if is_large(reading):
            from lochan.tables.files.csv_columns import Columns

            columns = Columns(self.table.engine, self._options, width, places)
            witnesses = stream(reading, texts.output, read, columns.witnesses)
        return {places[at]: found for at, found in self._types(witnesses, texts).items()}

    def _texts(self, records: op.Operator, places: Sequence[int]) -> op.Operator:
        """A row for each value, with its place, so that one expression serves all columns."""
        every = tokens(records.output[0], self._options.dialect)
        chosen = f"list_select($0, {[place + 1 for place in places]})"
        rows: op.Operator = op.project(
            records, [("tokens", build.native(every.type, chosen, every))]
        )
        index, token = new_column("index", t.INT), new_column("token", t.STRING)
        rows = op.Unnest((*rows.output, index, token), rows, rows.output[0])
        return op.project(rows, [index, ("text", present(token, self._options))])

    def _types(self, witnesses: op.Operator, texts: op.Operator) -> dict[int, t.DataType | None]:
        """By each column's index. `witnesses` have the same kinds as all of the `texts`."""
        options, (index, text) = self._options, witnesses.output
        keys = [("index", index), ("kind", inference.kind_of(text, options))]
        kinds = defaultdict(set)
        for at, kind in self.table.engine.rows(op.aggregate(witnesses, keys, [])):
            kinds[at].add(kind)
        types = {at: inference.type_of(found, options) for at, found in kinds.items()}
        if any(inference.depends_on_order(found, options) for found in kinds.values()):
            types |= self._types_in_order(texts)
        return types

    def _types_in_order(self, rows: op.Operator) -> dict[int, t.DataType | None]:
        """A second, slower pass, over each value's place and text."""
        options, (place, text) = self._options, rows.output
        rows = op.project(rows, [place, text, ("position", build.ROW_POSITION)])
        keys = [("place", place), ("kind", inference.kind_of(text, options))]
        is_time = build.is_not_null(typed_value(text, t.TIMESTAMP, options))
        totals = [
            ("first", AggregateCall(t.LONG, False, "min", rows.output[-1:])),
            ("times", AggregateCall(t.BOOLEAN, False, "bool_and", (is_time,))),
        ]
        groups = self.table.engine.rows(op.aggregate(rows, keys, totals))
        kinds, not_times = defaultdict(list), set()
        for at, kind, _, all_times in sorted(groups, key=itemgetter(2)):
            if kind is not None:
                kinds[at].append(kind)
                not_times |= set() if all_times else {at}
        return {
            at: inference.type_in_order(kinds[at], at not in not_times, options) for at in kinds
        }

    def scan(self, reading: Reading) -> op.Operator:
        options, settings = self._options, self.table.context.settings
        names = options.data_fields(reading.schema).names
        places = {name: index for index, name in enumerate(names)}
        stored = {places[c.name]: c for c in reading.stored if c.name in places}
        # Spark counts a record's tokens only when it needs them all.
        prunes = settings.boolean("spark.sql.csv.parser.columnPruning.enabled")
        prunes = options.given.boolean("columnPruning", prunes and not options.multi_line)
        counts = not prunes or len(stored) == len(names)
        if stored and is_large(reading):
            return self._scan_with_arrow(reading, names, stored, counts)
        rows: op.Operator = self._records(reading, lambda path: self._data(path, names))
        record = rows.output[0]
        rows = op.project(rows, [*rows.output, ("tokens", tokens(record, options.dialect))])
        found, kept = rows.output[-1], rows.output
        rows = op.project(rows, [*kept, *(("text", token_at(found, at, options)) for at in stored)])
        texts = dict(zip(stored.values(), rows.output[len(kept) :], strict=True))
        values = {c.id: typed_value(text, c.type, options) for c, text in texts.items()}
        width = len(names) if counts else None
        is_bad = is_malformed(found, width, list(texts.values()), list(values.values()))
        return by_mode(reading, rows, values, is_bad, record, options)

    def _scan_with_arrow(
        self, reading: Reading, names: Sequence[str], stored: dict[int, Column], counts: bool
    ) -> op.Operator:
        from lochan.tables.files.csv_columns import Columns

        options, types = self._options, [column.type for column in stored.values()]
        is_bad, record = new_column("is_bad", t.BOOLEAN), new_column("record", t.STRING)
        for data_type in set(types):  # refuses a type or a pattern now, and not on the first row
            typed_value(record, data_type, options)
        values = {column.id: new_column("value", column.type) for column in stored.values()}
        columns = Columns(self.table.engine, options, len(names), list(stored))
        shows = len(stored) < len(reading.stored) or options.mode == "FAILFAST"
        rows = stream(
            reading,
            [is_bad, record, *values.values()],
            lambda path: self._data(path, names),
            lambda piece: columns.values(piece, types, counts, shows),
        )
        return by_mode(reading, rows, values, is_bad, record, options)

    def _records(self, reading: Reading, read: Callable[[str], Iterator[Piece]]) -> op.Operator:
        def batches(path: str) -> Iterator[Sequence[pa.Array]]:
            return ([records_of(piece, self._options)] for piece in read(path))

        return stream(reading, [new_column("record", t.STRING)], batches)

    def _pieces(self, path: str) -> Generator[Piece, None, None]:
        return pieces(path, self.encoding, self.separator, self._options)

    def _data(self, path: str, names: Sequence[str] | None) -> Iterator[Piece]:
        """Without the header, which is compared with any `names`."""
        for index, piece in enumerate(self._pieces(path)):
            if index == 0 and self._options.header:
                records = records_of(piece, self._options)
                if names is not None:
                    self._check_header(path, records[0].as_py(), names)
                piece = records[1:]
            yield piece

    def _check_header(self, path: str, record: str, names: Sequence[str]) -> None:
        fold = str if self.table.context.settings.case_sensitive else str.lower
        header = self._names(split(record, self._options.dialect))
        if list(map(fold, header)) == list(map(fold, names)):
            return
        cause = f"has the header {header}, and is read by position as {list(names)}."
        if not self.table.options.boolean("enforceSchema", True):
            raise ExecutionError("FAILED_READ_FILE.NO_HINT", f"{path} {cause}")
        lines.warn(path, cause)

    @cached_property
    def _writing(self) -> CsvOptions:
        return CsvOptions(self.table.options, self.table.context, writing=True)

    def prepared(self, rows: op.Operator, width: int) -> op.Operator:
        def step(below: op.Operator, make: Callable[[Expression, bool], Expression]) -> op.Operator:
            made = [make(column, not index) for index, column in enumerate(below.output[:width])]
            if width > _WIDE:
                made = [build.native(value.type, _UNSHARED, value) for value in made]
            return op.project(below, [*(("value", one) for one in made), *below.output[width:]])

        texts = step(rows, lambda value, _: writing.prepared(value, self._writing))
        return step(texts, self._field)

    def _field(self, value: Expression, is_first: bool) -> Expression:
        return writing.field(value, self._writing, self.separator or "\n", is_first)

    def line(self, names: Sequence[str], values: Sequence[Expression]) -> Expression:
        text = writing.joined(values, self._writing)
        if len(values) == 1:  # a lone NULL would be a blank line, which Spark leaves out
            return self.ended(text, "coalesce(nullif($0, '') || $1, '')")
        return self.ended(text)

    def header(self, names: Sequence[str]) -> str:
        if not self._writing.header:
            return ""
        name = new_column("name", t.STRING)
        rows: op.Operator = op.ArrowScan((name,), pa.table({"name": list(names)}))
        text = writing.prepared(name, self._writing)
        rows = op.project(rows, [("field", self._field(text, first)) for first in (True, False)])
        found = self.table.engine.rows(rows)
        fields = [literal(pair[index > 0], t.STRING) for index, pair in enumerate(found)]
        return str(self.table.engine.evaluate(self.line(names, fields)))
