"""Arrow's parser splits CSV records, where it is sure to agree with Spark's."""

import re
from collections.abc import Sequence
from functools import reduce
from operator import ior

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from lochan.functions.csv.options import CsvOptions
from lochan.functions.csv.tokens import BLANKS, Dialect
from lochan.tables.files.csv_records import Piece

_BLANK_LINE = re.compile(rb"[\r\n][\x00-\x09\x0b\x0c\x0e- ]+[\r\n]")
_ESCAPED = b"\x00"  # stands for an escape, and for the character after it
_MOST_REPEATS = 1000  # in one of Arrow's patterns
_CR, _LF = b"\r\n"
_CACHED_BYTES = 2**18  # which the processor keeps at hand from one pass to the next


def split_strictly(
    piece: Piece, options: CsvOptions, width: int, places: Sequence[int]
) -> list[pa.Array] | None:
    """The texts at those places, with NULL for what stands for it. None unless each record has
    `width` tokens, and nothing is in doubt.
    """
    dialect, is_raw = options.dialect, isinstance(piece, bytes)
    if not len(piece) or not _suits_arrow(dialect):
        return None
    data = piece if is_raw else _as_lines(piece)
    if not data.endswith(b"\n"):
        data += b"\n"
    # Arrow would drop a byte order mark.
    if data.startswith("\ufeff".encode()) or (is_raw and _has_line(data, options.comment)):
        return None
    hidden = _with_escapes_hidden(data, dialect)
    if hidden is None or not _is_well_quoted(hidden, dialect, None if is_raw else piece):
        return None
    names = [str(place) for place in range(width)]
    wanted = [names[place] for place in places]
    try:
        table = csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
            csv.ParseOptions(
                delimiter=dialect.separator,
                quote_char=dialect.quote or False,
                escape_char=hidden is not data and dialect.escape,
                newlines_in_values=not is_raw,
            ),
            csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(wanted, pa.string()),
                null_values=["", options.null_value],
                strings_can_be_null=True,
                include_columns=wanted,
            ),
        )
    except pa.ArrowInvalid:  # a record has too few tokens, or too many
        return None
    texts = [column.chunk(0) for column in table.combine_chunks().columns if len(column)]
    if not texts or any(_needs_trimming(column, dialect) for column in texts):
        return None
    if not is_raw:
        return texts if len(table) == len(piece) else None
    # Spark skips a line of blanks. For Arrow that is a record, if it has enough tokens.
    may_be_blank = (width == 1 or dialect.separator <= " ") and all(map(_may_be_blank, texts))
    return None if may_be_blank and _BLANK_LINE.search(b"\n" + data) else texts


def are_regular(records: pa.Array, dialect: Dialect, width: int) -> np.ndarray:
    """A guess at which of them `split_strictly` would take together."""
    if not _suits_arrow(dialect) or width > _MOST_REPEATS:
        return np.zeros(len(records), bool)
    marks = (dialect.separator, dialect.quote, dialect.escape)
    separator, quote, escape = (f"\\x{ord(mark or chr(0)):02x}" for mark in marks)
    inside = f"[^{quote}{escape}]" + f"|{quote}{quote}" * (escape == quote)
    quoted = f"{quote}(?:{inside}){'+' if dialect.marks_empty else '*'}{quote}"
    token = f"(?:{quoted}|[^{separator}{quote}{escape}\\x00]*)"
    found = pc.match_substring_regex(records, f"^{token}(?:{separator}{token}){{{width - 1}}}$")
    return np.asarray(found)


def _suits_arrow(dialect: Dialect) -> bool:
    marks = [mark for mark in (dialect.separator, dialect.quote, dialect.escape) if mark]
    return dialect.separator not in (dialect.quote, dialect.escape) and all(
        len(mark) == 1 and "\0" < mark < "\x7f" and mark not in "\r\n" for mark in marks
    )


def _as_lines(records: pa.Array) -> bytes:
    text = pc.binary_join(pa.ListArray.from_arrays([0, len(records)], records), "\n")[0]
    return b"".join((text.as_buffer(), b"\n"))


def _has_line(data: bytes, start: str) -> bool:
    mark = start.encode()
    if not mark or mark not in data:
        return False
    return data.startswith(mark) or b"\n" + mark in data or b"\r" + mark in data


def _with_escapes_hidden(data: bytes, dialect: Dialect) -> bytes | None:
    """None if some escape a quote or an escape, and others do not: Spark keeps those."""
    quote, escape = dialect.quote.encode(), dialect.escape.encode()
    if not quote or escape in (b"", quote) or escape not in data:
        return data
    hidden = data.replace(escape * 2, _ESCAPED * 2).replace(escape + quote, _ESCAPED * 2)
    if hidden == data:
        return data
    return None if escape in hidden else hidden


def _is_well_quoted(data: bytes, dialect: Dialect, records: pa.Array | None) -> bool:
    """Quotes enclose whole tokens, and any escaped characters. They enclose no line break, or
    else all but the one after each of the `records`.
    """
    quote = dialect.quote.encode()
    marks = [ord(mark) for mark in (quote, _ESCAPED) if mark and mark in data]
    if not marks and records is None:
        return True
    text = np.frombuffer(data, np.uint8)
    places = _places(text, [*marks, _LF, *[_CR] * (_CR in data)])
    kinds = text[places]
    is_quote = kinds == (ord(quote) if quote else -1)
    is_outside = ~np.logical_xor.accumulate(is_quote)
    if not is_outside[-1] or (is_outside & (kinds == ord(_ESCAPED))).any():
        return False
    breaks = (kinds == _LF) | (kinds == _CR)
    if records is None:
        if (breaks & ~is_outside).any():
            return False
    else:
        ends = np.cumsum(pc.binary_length(records).to_numpy() + 1) - 1
        if not np.array_equal(places[breaks & is_outside], ends):
            return False
    quotes = places[is_quote]
    opening, closing = quotes[::2], quotes[1::2]
    if dialect.marks_empty and (closing - opening == 1).any():
        return False
    may_adjoin = np.zeros(256, bool)
    may_adjoin[[_CR, _LF, ord(dialect.separator), *quote * (dialect.escape == dialect.quote)]] = 1
    # Before the first byte comes the last, which is a line feed.
    return bool(may_adjoin[text[opening - 1]].all() and may_adjoin[text[closing + 1]].all())


def _places(text: np.ndarray, marks: Sequence[int]) -> np.ndarray:
    found = []
    for start in range(0, len(text), _CACHED_BYTES):
        part = text[start : start + _CACHED_BYTES]
        found.append(reduce(ior, (part == mark for mark in marks)).nonzero()[0] + start)
    return np.concatenate(found)


def _needs_trimming(texts: pa.Array, dialect: Dialect) -> bool:
    """Whether they were in quotes, which would keep their blanks, is no longer known."""
    trims = dialect.trims_leading or dialect.trims_trailing
    return trims and not pc.ascii_trim(texts, BLANKS).equals(texts)


def _may_be_blank(texts: pa.Array) -> bool:
    return bool(texts.null_count or pc.min(texts).as_py() < "!")
