"""What an engine says to a statement: typed columns and rows, or an error."""

from dataclasses import dataclass
from typing import Any, Self

import pyarrow as pa

from judge.render import SEPARATOR, quote, render_rows


@dataclass(frozen=True)
class Answer:
    names: list[str]
    types: list[str]  # Spark's simpleString
    nullable: list[bool]
    table: pa.Table

    @classmethod
    def of(cls, result: Any) -> Self:
        """The answer in what Lochan's `sql` returned."""
        if isinstance(result, cls):
            return result
        fields = result.schema.fields
        return cls(
            names=[field.name for field in fields],
            types=[str(field.type) for field in fields],
            nullable=[field.nullable for field in fields],
            table=result.to_arrow(),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        # pyarrow cannot unpickle the type of `array()`, whose null elements are not nullable.
        stream = pa.BufferOutputStream()
        with pa.ipc.new_stream(stream, self.table.schema) as writer:
            writer.write(self.table)
        return _from_stream, (self.names, self.types, self.nullable, stream.getvalue())

    @property
    def rows(self) -> list[tuple[Any, ...]]:
        return list(zip(*(column.to_pylist() for column in self.table.columns), strict=True))

    @property
    def lines(self) -> list[str]:
        """The names and types, then a line for each row. Empty if there are no columns."""
        names = [n if n.isprintable() and n == n.strip() != "" else quote(n) for n in self.names]
        header = SEPARATOR.join(map("{}: {}".format, names, self.types))
        return [header, *render_rows(self.table)] if names else []


def _from_stream(names: list[str], types: list[str], nullable: list[bool], data: bytes) -> Answer:
    return Answer(names, types, nullable, pa.ipc.open_stream(data).read_all())


class SparkError(Exception):
    """Spark refused or failed. `error_class` is None where Spark gives none."""

    def __init__(self, error_class: str | None, message: str) -> None:
        super().__init__(error_class, message)
        self.error_class = error_class
        self.message = message

    def __str__(self) -> str:
        return self.message
