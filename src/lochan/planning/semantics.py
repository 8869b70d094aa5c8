"""A digest that two plans share only if they give the same rows, whatever their columns' names."""

import hashlib
from collections.abc import Callable
from typing import Any

import pyarrow as pa
from msgspec import Struct
from msgspec.structs import astuple

from lochan.analysis.barriers import barrier_of
from lochan.plan import operators as op
from lochan.plan import typed
from lochan.tables.table import Snapshot


def semantic_digest(plan: op.Operator, revision: Callable[[object], object]) -> bytes:
    digest = hashlib.sha256()
    numbers: dict[object, int] = {}

    def write(value: object) -> None:
        digest.update(f"{value!r};".encode())

    def visit(node: Any) -> None:
        if isinstance(node, op.Operator) and (barrier := barrier_of(node)):
            visit(barrier.simplify(barrier.plan))
        elif isinstance(node, typed.Column):
            write((numbers.setdefault(node.id, len(numbers)), node.type))
        elif isinstance(node, op.Scan):
            source = node.source
            options = source.table.options if isinstance(source, Snapshot) else id(source)
            write((revision(source), options, [column.name for column in node.output]))
            visit(node.output)
        elif isinstance(node, pa.Table):
            sink = pa.BufferOutputStream()
            with pa.ipc.new_stream(sink, node.schema) as writer:
                writer.write_table(node)
            digest.update(sink.getvalue())
        elif isinstance(node, Struct | tuple):
            parts = node if isinstance(node, tuple) else astuple(node)
            write((type(node).__name__, len(parts)))
            for part in parts:
                visit(part)
        else:
            write(node)

    visit(plan)
    return digest.digest()
