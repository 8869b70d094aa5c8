"""Rows as text, laid out as Spark's `show()` lays them out."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from lochan.core.types import INT
from lochan.plan import relations as rel
from lochan.plan.expressions import Attribute, FunctionCall, Literal

if TYPE_CHECKING:
    from lochan.session.session import Session

Row = Sequence[str]

_MIN_WIDTH = 3
_MAX_ROWS = 2**31 - 2  # one more must still fit LIMIT's integer
_ESCAPES = str.maketrans(
    {"\n": r"\n", "\r": r"\r", "\t": r"\t", "\f": r"\f", "\b": r"\b", "\v": r"\v", "\a": r"\a"}
)
# East Asian characters, which take two cells of a terminal. It is slow to compile.
_FULL_WIDTH = (
    "[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff"
    "\ufe10-\ufe19\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6]"
)


def display_rows(session: "Session", relation: rel.Relation) -> tuple[list[str], Iterator[Row]]:
    """The column names, and every row as text. Rows are computed as they are asked for."""
    names = session.schema(relation).names
    positions = tuple(f"c{index}" for index in range(len(names)))
    texts = tuple(FunctionCall("toprettystring", (Attribute((name,)),)) for name in positions)

    def rows() -> Iterator[Row]:
        for batch in session.execute(rel.Project(rel.ToDF(relation, positions), texts)).batches:
            columns = [column.to_pylist() for column in batch.columns]
            yield from zip(*columns, strict=True) if columns else [()] * batch.num_rows

    return names, rows()


def format_table(names: Row, rows: Sequence[Row], truncate: int = 0) -> str:
    """A grid that ends in a newline. With `truncate`, cells are cut and aligned right."""
    grid = _cells(names, rows, truncate)
    widths = [max(_MIN_WIDTH, *map(_width, column)) for column in zip(*grid, strict=True)]
    rule = "+" + "+".join("-" * width for width in widths) + "+\n"
    lines = [
        "|" + "|".join(_pad(*pair, truncate > 0) for pair in zip(row, widths, strict=True)) + "|\n"
        for row in grid
    ]
    return "".join([rule, lines[0], rule, *lines[1:], rule])


def show_string(
    session: "Session", relation: rel.Relation, count: int, truncate: int, vertical: bool
) -> str:
    names, rows, footer = _first_rows(session, relation, count)
    if not vertical:
        return format_table(names, rows, truncate) + footer
    return _format_records(names, rows, truncate) + footer if rows else "(0 rows)"


def html_string(session: "Session", relation: rel.Relation, count: int, truncate: int) -> str:
    from html.entities import codepoint2name

    entities = {code: f"&{name};" for code, name in codepoint2name.items()}

    def line(tag: str, row: Row) -> str:
        cells = f"</{tag}><{tag}>".join(cell.translate(entities) for cell in row)
        return f"<tr><{tag}>{cells}</{tag}></tr>\n"

    names, rows, footer = _first_rows(session, relation, count)
    header, *body = _cells(names, rows, truncate)
    lines = line("th", header) + "".join(line("td", row) for row in body)
    return f"<table border='1'>\n{lines}</table>\n" + (footer and footer + "\n")


def _first_rows(
    session: "Session", relation: rel.Relation, count: int
) -> tuple[Row, list[Row], str]:
    """The names, up to `count` rows, and the footer that says when there are more."""
    count = min(max(count, 0), _MAX_ROWS)
    names, found = display_rows(session, rel.Limit(relation, Literal(count + 1, INT)))
    rows = list(found)
    footer = f"only showing top {count} {'row' if count == 1 else 'rows'}"
    return names, rows[:count], footer if len(rows) > count else ""


def _format_records(names: Row, rows: Sequence[Row], truncate: int) -> str:
    header, *body = _cells(names, rows, truncate)
    name_width = max([_MIN_WIDTH, *map(_width, header)])
    cell_width = max([_MIN_WIDTH, *(_width(cell) for row in body for cell in row)])
    records = []
    for index, row in enumerate(body):
        title = f"-RECORD {index}".ljust(name_width + cell_width + 5, "-")
        fields = "\n".join(
            f" {_pad(name, name_width)} | {_pad(cell, cell_width)} "
            for name, cell in zip(header, row, strict=True)
        )
        records.append(f"{title}\n{fields}\n")
    return "".join(records)


def _cells(names: Row, rows: Sequence[Row], truncate: int) -> list[list[str]]:
    body = ([_cut(cell.translate(_ESCAPES), truncate) for cell in row] for row in rows)
    return [[name.translate(_ESCAPES) for name in names], *body]


def _cut(cell: str, limit: int) -> str:
    """Lengths are Java's: in UTF-16 units."""
    if limit <= 0 or len(units := cell.encode("utf-16-le")) <= 2 * limit:
        return cell
    kept, dots = (limit, "") if limit < 4 else (limit - 3, "...")
    # Half of a surrogate pair prints as a question mark.
    text = units[: 2 * kept].decode("utf-16-le", "surrogatepass")
    return text.encode(errors="replace").decode() + dots


def _width(cell: str) -> int:
    if cell.isascii():
        return len(cell)
    return len(cell.encode("utf-16-le")) // 2 + len(re.findall(_FULL_WIDTH, cell))


def _pad(cell: str, width: int, align_right: bool = False) -> str:
    padding = " " * (width - _width(cell))
    return padding + cell if align_right else cell + padding
