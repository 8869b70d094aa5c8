"""Finds a CSV file's records, and warns of one that its options are likely to misread."""

import re
from collections.abc import Generator, Iterator
from typing import TypeAlias

import pyarrow as pa

from lochan.functions.csv.options import CsvOptions
from lochan.functions.csv.tokens import record_end, split
from lochan.tables.files import lines

_BLANK = r"^[\x00- ]*$"
_LOOKED_AT = 20  # records
# Records, or lines that have yet to be told apart. Either way, the text is valid.
Piece: TypeAlias = pa.Array | bytes


def pieces(
    path: str, encoding: str, separator: str | None, options: CsvOptions
) -> Generator[Piece, None, None]:
    """The first has records."""
    blocks = (lines.mended(b, path, encoding) for b in lines.blocks(path, encoding, separator))
    texts = (lines.joined(block, separator) for block in blocks)
    if options.multi_line and options.dialect.quote:
        batches = _spanning(map(bytes.decode, texts), separator or "\n", options, path)
    else:
        batches = (lines.split(text, separator) for text in texts)
    for batch in without_blanks(batches, path, options):
        yield batch
        if not (options.multi_line or separator):
            yield from blocks


def records_of(piece: Piece, options: CsvOptions) -> pa.Array:
    if isinstance(piece, bytes):
        return _without_blanks(lines.split(lines.joined(piece, None), None), options)
    return piece


def without(header: str | None, piece: Piece, options: CsvOptions) -> Piece:
    """Drops each record that equals it."""
    import pyarrow.compute as pc

    if header is None or (isinstance(piece, bytes) and header.encode() not in piece):
        return piece
    records = records_of(piece, options)
    return records.filter(pc.not_equal(records, header))


def without_blanks(
    batches: Iterator[pa.Array], path: str, options: CsvOptions
) -> Generator[pa.Array, None, None]:
    """Batches, none of them empty, without blank lines and comments."""
    is_first = True
    for batch in batches:
        if len(kept := _without_blanks(batch, options)):
            if is_first and (cause := _misreading(kept[:_LOOKED_AT].to_pylist(), options)):
                lines.warn(path, cause)
            is_first = False
            yield kept


def _without_blanks(batch: pa.Array, options: CsvOptions) -> pa.Array:
    import pyarrow.compute as pc

    skipped = pc.equal(batch, "") if options.multi_line else pc.match_substring_regex(batch, _BLANK)
    if options.comment:
        skipped = pc.or_(skipped, pc.starts_with(batch, options.comment))
    return batch.filter(pc.invert(skipped)) if skipped.true_count else batch


def _spanning(
    blocks: Iterator[str], newline: str, options: CsvOptions, path: str
) -> Iterator[pa.Array]:
    """Python looks only at the lines that are not well-formed records by themselves."""
    import pyarrow.compute as pc

    dialect = options.dialect
    pending: list[str] = []
    size = needed = 0
    block = next(blocks, None)
    while block is not None:
        pending.append(block)
        size += len(block)
        block = next(blocks, None)
        if size < needed and block is not None:
            continue
        text = lines.check_length(newline.join(pending), path)
        found = lines.split(text.encode(), newline)
        is_whole = pc.match_substring_regex(found, f"^{dialect.patterns()[1]}$")
        pending, size, needed = [], 0, 0
        if not is_whole.false_count:
            yield found
            continue
        result, at, resume = [], 0, 0
        for line, is_record in zip(text.split(newline), is_whole.to_pylist(), strict=True):
            start, at = at, at + len(line) + len(newline)
            if start < resume:
                continue
            if is_record or (options.comment and line.startswith(options.comment)):
                result.append(line)
                continue
            end = record_end(text, start, dialect, newline)
            if end == len(text) and block is not None:  # it may go on in the next block
                pending, size, needed = [text[start:]], end - start, 2 * (end - start)
                break
            result.append(text[start:end])
            resume = end + 1
        yield pa.array(result, pa.string())


def _misreading(sample: list[str], options: CsvOptions) -> str | None:
    dialect = options.dialect
    rows = [split(record, dialect) for record in sample]
    widths = [len(row) for row in rows]
    if re.fullmatch("sep=.", sample[0]):
        return "starts with a spreadsheet's `sep=` line, which is read as a row. Remove it."
    for other in ";\t|,":
        if other != dialect.separator and widths[0] == 1 and all(other in r for r in sample):
            return f"reads as one column. If its fields end at {other!r}, set the option `sep`."
    is_title = options.header and widths[0] > 2 and not any(rows[0][1:])
    if is_title or widths[0] < sorted(widths)[len(widths) // 2]:
        return "starts with a line that does not name its columns, such as a title. Remove it."
    if widths[0] > 1 and all(token.startswith(" ") for token in rows[0][1:]):
        return "has a space after each separator. Set the option `ignoreLeadingWhiteSpace`."
    if not dialect.quote:
        return None
    quote = re.escape(dialect.quote)
    doubled = re.compile(f"[^{re.escape(dialect.separator + dialect.escape)}]{quote}{quote}")
    if dialect.escape != dialect.quote and any(map(doubled.search, sample)):
        return (
            f"doubles its quotes, as spreadsheets do. Set the option `escape` to {dialect.quote}."
        )
    unclosed = (record_end(f"{r}\n", 0, dialect, "\n") > len(r) for r in sample)
    if not options.multi_line and any(unclosed):
        return "has a quote that is open at the end of a line. Set the option `multiLine`."
    return None
