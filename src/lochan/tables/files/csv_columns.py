"""The columns of large CSV files, a piece at a time.

Arrow does each step if it can, which is several times quicker. Whatever is in doubt goes to a
query, made of the same expressions that read small files.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial, reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow
from lochan.engine.engine import Engine
from lochan.functions.casts.nested import over
from lochan.functions.csv.options import CsvOptions
from lochan.functions.csv.reading import present, typed_value
from lochan.functions.csv.tokens import TOKENS, tokens
from lochan.functions.zones import from_local, zone_rule
from lochan.plan import build
from lochan.plan import operators as op
from lochan.plan.typed import Column, Expression, new_column
from lochan.tables.files import csv_values
from lochan.tables.files.csv_records import Piece, records_of
from lochan.tables.files.csv_splitting import split_strictly


class Columns:
    """`places` are those of the wanted ones among a record's `width` tokens."""

    def __init__(
        self, engine: Engine, options: CsvOptions, width: int, places: Sequence[int]
    ) -> None:
        self._engine, self._options, self._width, self._places = engine, options, width, places

    def values(
        self, piece: Piece, types: Sequence[t.DataType], counts: bool, shows: bool
    ) -> list[pa.Array]:
        """Whether each record is malformed, the record if it is and `shows`, and its values.

        With `counts`, one with too few tokens or too many is malformed.
        """
        texts, is_ragged = self._texts(piece)
        values = self._values(texts, types)
        faults = [
            pc.and_(value.is_null(), text.is_valid())
            for text, value, data_type in zip(texts, values, types, strict=True)
            if value.null_count > text.null_count and data_type != t.NULL
        ]
        is_bad = reduce(pc.or_, faults, pa.array(is_ragged & counts))
        if shows and is_bad.true_count:
            return [is_bad, records_of(piece, self._options), *values]
        return [is_bad, pa.nulls(len(is_bad), pa.string()), *values]

    def witnesses(self, piece: Piece) -> list[pa.Array]:
        """For inference: the index of a column, and a text that stands for some of its others."""
        found = [csv_values.witnesses(texts, self._options) for texts in self._texts(piece)[0]]
        indexes = np.arange(len(found), dtype=np.int32).repeat([len(texts) for texts in found])
        return [pa.array(indexes), pa.concat_arrays(found)]

    def _texts(self, piece: Piece) -> tuple[list[pa.Array], np.ndarray]:
        """Also whether each record has too few tokens, or too many."""
        options = self._options
        if texts := split_strictly(piece, options, self._width, self._places):
            return texts, np.zeros(len(texts[0]), bool)

        def split(record: Column) -> Expression:
            text = over(t.STRING, True, partial(present, options=options))
            every = tokens(record, options.dialect)
            return build.native(TOKENS, "list_transform($0, $1)", every, text)

        lists = self._query(records_of(piece, options), t.STRING, split)
        offsets = lists.offsets.to_numpy()
        starts, counts = offsets[:-1], np.diff(offsets)
        chosen = (pa.array(starts + place, mask=counts <= place) for place in self._places)
        return [lists.values.take(indexes) for indexes in chosen], counts != self._width

    def _values(self, texts: Sequence[pa.Array], types: Sequence[t.DataType]) -> list[pa.Array]:
        """Columns of one type share a query, so that a wide file needs no more of them."""
        options, rows, values = self._options, len(texts[0]), []
        unfinished: dict[tuple[t.DataType, t.DataType], list[int]] = defaultdict(list)
        for index, (text, data_type) in enumerate(zip(texts, types, strict=True)):
            value = csv_values.converted(text, data_type, options)
            if value is None:
                unfinished[t.STRING, data_type].append(index)
            elif value.type != to_arrow(data_type):
                if zone_rule(options.context.settings.time_zone) == 0:
                    value = value.view(to_arrow(data_type))
                else:
                    unfinished[t.TIMESTAMP_NTZ, data_type].append(index)
            values.append(text if value is None else value)
        for (held, data_type), indexes in unfinished.items():
            given = pa.concat_arrays([values[index] for index in indexes])
            found = self._query(given, held, partial(self._finished, data_type))
            for number, index in enumerate(indexes):
                values[index] = found.slice(number * rows, rows)
        return values

    def _finished(self, data_type: t.DataType, held: Column) -> Expression:
        if held.type == t.STRING:
            return typed_value(held, data_type, self._options)
        return from_local(held, self._options.context.settings.time_zone)

    def _query(
        self, given: pa.Array, data_type: t.DataType, make: Callable[[Column], Expression]
    ) -> pa.Array:
        column = new_column("given", data_type)
        rows = op.ArrowScan((column,), pa.table([given], [""]))
        return self._engine.collect(op.project(rows, [("made", make(column))]))[0].combine_chunks()
