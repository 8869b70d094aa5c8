"""The columns of large CSV files, a piece at a time.

Arrow does each step if it can, which is several times quicker. Whatever is in doubt goes to a
query, made of the same expressions that read small files.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lochan.core import types as t
from lochan.engine.engine import Engine
from lochan.functions.casts.nested import over
from lochan.functions.csv.options import CsvOptions
from lochan.functions.csv.reading import present, typed_value
from lochan.functions.csv.tokens import TOKENS, tokens
from lochan.plan import build
from lochan.plan.typed import Column, Expression
from lochan.tables.files.csv_records import Piece, records_of
from lochan.tables.files.csv_splitting import are_regular, split_strictly
from lochan.tables.files.text_values import computed, converted, length_range, typed, with_faults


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
        exactly = partial(typed_value, options=self._options)
        values = typed(self._engine, texts, types, self._options, exactly)
        is_bad = with_faults(pa.array(is_ragged & counts), texts, values)
        if shows and is_bad.true_count:
            return [is_bad, records_of(piece, self._options), *values]
        return [is_bad, pa.nulls(len(is_bad), pa.string()), *values]

    def witnesses(self, piece: Piece) -> list[pa.Array]:
        """For inference: the index of a column, and a text that stands for some of its others."""
        found = [_witnesses(texts, self._options) for texts in self._texts(piece)[0]]
        indexes = np.arange(len(found), dtype=np.int32).repeat([len(texts) for texts in found])
        return [pa.array(indexes), pa.concat_arrays(found)]

    def _texts(self, piece: Piece) -> tuple[list[pa.Array], np.ndarray]:
        """Also whether each record has too few tokens, or too many."""
        if texts := self._split(piece):
            return texts, np.zeros(len(texts[0]), bool)
        records = records_of(piece, self._options)
        is_regular = are_regular(records, self._options.dialect, self._width)
        if not (texts := self._split(records.filter(is_regular))):
            return self._split_by_query(records)
        others, is_ragged = self._split_by_query(records.filter(~is_regular))
        # Where each record is, among the regular ones and then the others.
        places = np.where(is_regular, is_regular.cumsum(), (~is_regular).cumsum() + len(texts[0]))
        places -= 1
        merged = [pa.concat_arrays(pair).take(places) for pair in zip(texts, others, strict=True)]
        return merged, np.concatenate([np.zeros(len(texts[0]), bool), is_ragged])[places]

    def _split(self, piece: Piece) -> list[pa.Array] | None:
        return split_strictly(piece, self._options, self._width, self._places)

    def _split_by_query(self, records: pa.Array) -> tuple[list[pa.Array], np.ndarray]:
        def split(record: Column) -> Expression:
            text = over(t.STRING, True, partial(present, options=self._options))
            every = tokens(record, self._options.dialect)
            return build.native(TOKENS, "list_transform($0, $1)", every, text)

        lists = computed(self._engine, records, t.STRING, split)
        offsets = lists.offsets.to_numpy()
        starts, counts = offsets[:-1], np.diff(offsets)
        chosen = (pa.array(starts + place, mask=counts <= place) for place in self._places)
        return [lists.values.take(indexes) for indexes in chosen], counts != self._width


def _witnesses(texts: pa.Array, options: CsvOptions) -> pa.Array:
    """A few texts from which inference learns all that it would from these."""
    if texts.null_count == len(texts):
        return texts[:0]
    if numbers := converted(texts, t.LONG, options):
        return pa.array([str(end.as_py()) for end in pc.min_max(numbers).values()])
    # Without a point, they could all be whole numbers, for which there are decimals.
    if converted(texts, t.DOUBLE, options) and pc.match_substring(texts, ".").true_count:
        return pa.array(["0.5"])
    has_patterns = any(key in options.given for key in ("dateFormat", "timestampFormat"))
    kinds = [t.BOOLEAN] if has_patterns else [t.BOOLEAN, t.TIMESTAMP]
    if any(converted(texts, kind, options) for kind in kinds):
        lengths = pc.binary_length(texts)  # which tell dates from timestamps
        return texts.take([pc.index(lengths, end).as_py() for end in length_range(texts)])
    return texts.unique()
