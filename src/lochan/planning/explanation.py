"""A plan as text, with what each scan reads. Explaining runs no query and fills no cache."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta
from typing import Any

from msgspec import Struct, field

from lochan.analysis.barriers import Barrier
from lochan.analysis.rewriting import inputs_of, map_subqueries, operators_in
from lochan.core.types import DATE, STRING, TIMESTAMP, TIMESTAMP_NTZ, StructField, StructType
from lochan.plan import operators as op
from lochan.plan import typed
from lochan.plan.typed import Column, Expression
from lochan.planning.holding import Checkpoint
from lochan.planning.scans import plan_scans
from lochan.storage.readable import path_of
from lochan.tables.table import Snapshot

_MOST_SHOWN = 25  # items of a list
_DEEPEST_SHOWN = 12  # levels of an expression


def explain(plan: op.Operator, extended: bool = False) -> str:
    sections = {"Physical Plan": _lines(plan_scans(_watched(plan)))}
    if extended:
        columns = ", ".join(f"{column.name}: {column.type}" for column in plan.output)
        sections = {"Analyzed Logical Plan": iter([columns, *_lines(plan)]), **sections}
    return "\n".join("\n".join([f"== {name} ==", *lines, ""]) for name, lines in sections.items())


def input_files(plan: op.Operator) -> list[str]:
    """Every file of every table that the plan reads, whatever its filters."""
    found: dict[str, None] = {}
    for one in operators_in(plan):
        if isinstance(one, op.Scan) and isinstance(one.source, Barrier):
            found |= dict.fromkeys(input_files(one.source.plan))
        elif isinstance(one, op.Scan) and not isinstance(one.source, Checkpoint):
            found |= dict.fromkeys(_files(one.source, one.output[: len(one.source.schema.fields)]))
    return list(found)


class _Watched(Struct):
    """An `op.Source` that notes what planning asks of another, and stays in the plan."""

    source: op.Source
    predicates: Sequence[Expression] = []
    schema: StructType = field(default_factory=StructType)
    hidden_fields: tuple[StructField, ...] = ()

    def scan(self, columns: Sequence[Column], predicates: Sequence[Expression]) -> op.Operator:
        return op.Scan(tuple(columns), _Watched(self.source, predicates))


def _watched(plan: op.Operator) -> op.Operator:
    if isinstance(plan, op.Scan):
        return op.Scan(plan.output, _Watched(plan.source))
    return op.map_parts(plan, _watched, lambda expression: map_subqueries(expression, _watched))


def _files(
    source: op.Source, columns: Sequence[Column], predicates: Sequence[Expression] = ()
) -> list[str]:
    leaves = (getattr(one, "files", None) for one in operators_in(source.scan(columns, predicates)))
    paths = (path for files in leaves if files is not None for path in files["path"].to_pylist())
    return list(dict.fromkeys(map(path_of, paths)))


def _lines(plan: op.Operator) -> Iterator[str]:
    pending = [(plan, "", "")]
    while pending:
        plan, first, rest = pending.pop()
        yield first + _describe(plan)
        inputs = inputs_of(plan)
        if isinstance(plan, op.Scan) and isinstance(plan.source, _Watched):
            barrier = plan.source.source
            if isinstance(barrier, Barrier):
                inputs = [plan_scans(_watched(barrier.computing(barrier.columns)))]
        for index, child in enumerate(reversed(inputs)):
            branch, indent = (":- ", ":  ") if index else ("+- ", "   ")
            pending.append((child, rest + branch, rest + indent))


def _describe(plan: op.Operator) -> str:
    name = type(plan).__name__
    match plan:
        case op.Scan():
            return _scan(plan)
        case op.Project():
            return f"Project {_listed(map(_named, plan.output, plan.expressions))}"
        case op.Filter():
            return f"Filter {_text(plan.condition)}"
        case op.Join():
            return f"Join {plan.kind}" + (f" on {_text(plan.condition)}" if plan.condition else "")
        case op.Aggregate():
            values = map(_named, plan.output[len(plan.keys) :], plan.aggregates)
            return f"Aggregate keys={_listed(map(_text, plan.keys))} values={_listed(values)}"
        case op.Window():
            added = plan.output[len(plan.child.output) :]
            return f"Window {_listed(map(_named, added, plan.functions))}"
        case op.Unnest():
            return f"Generate {_text(plan.array)}"
        case op.Sort():
            keys = (f"{_text(k.expression)} {'ASC' if k.ascending else 'DESC'}" for k in plan.order)
            return f"Sort {_listed(keys)}"
        case op.Limit():
            count = "all" if plan.count is None else plan.count
            return f"Limit {count}" + (f" offset {plan.offset}" if plan.offset else "")
        case op.SetOperation():
            return plan.kind.title() + " all" * plan.all
        case op.Range():
            name = f"Range ({plan.start}, {plan.end}, step={plan.step})"
        case op.Values() | op.ArrowScan():
            name = "LocalTableScan"
        case op.With() | op.Stored():
            name += f" {plan.name}"
    return f"{name} {_listed(map(_text, plan.output))}"


def _scan(plan: op.Scan) -> str:
    watched = plan.source if isinstance(plan.source, _Watched) else None
    source = watched.source if watched else plan.source
    columns = _listed(_text(c) for c in plan.output if not c.name.startswith("\0"))
    if isinstance(source, Barrier):
        return f"{source.label} {columns}"
    name = type(source).__name__
    if isinstance(source, Snapshot):
        name = f"{source.table.format} {source.table.location}"
    if watched is None or isinstance(source, Checkpoint):
        return f"Scan {name} {columns}"
    read = len(_files(source, plan.output, watched.predicates))
    total = len(_files(source, plan.output)) if watched.predicates else read
    filters = _listed(map(_text, watched.predicates))
    return f"Scan {name} {columns} filters={filters} files read: {read}, pruned: {total - read}"


def _listed(items: Iterable[str]) -> str:
    texts = list(items)
    if len(texts) > _MOST_SHOWN:
        texts[_MOST_SHOWN:] = [f"... {len(texts) - _MOST_SHOWN} more"]
    return f"[{', '.join(texts)}]"


def _named(column: Column, value: Expression) -> str:
    passes = isinstance(value, Column) and value.id == column.id
    return _text(column) if passes else f"{_text(value)} AS {_text(column)}"


def _text(value: Expression, depth: int = 0) -> str:
    if isinstance(value, Column):
        return f"{value.name}#{value.id}"
    if isinstance(value, typed.Literal):
        return _literal(value.value, value)
    if depth > _DEEPEST_SHOWN:
        return "..."
    parts = [_text(child, depth + 1) for child in value.children]
    match value:
        case typed.Call(name="cast") if len(parts) == 1:
            return f"cast({parts[0]} as {value.type})"
        case typed.Call(name=name):
            if len(parts) > 1 and (name in ("and", "or") or not name[:1].isalpha()):
                return f"({f' {name.upper()} '.join(parts)})"
        case typed.AggregateCall(function=name) | typed.Subquery(kind=name):
            pass
        case typed.WindowCall():
            name = f"window {value.function.function}"
        case _:
            name = type(value).__name__.lower()
    return f"{name}({_listed(parts)[1:-1]})"


def _literal(value: Any, literal: typed.Literal) -> str:
    if value is None or isinstance(value, bool):
        return {None: "NULL", True: "true", False: "false"}[value]
    if literal.type == DATE and abs(value) < 700_000:
        return str(date(1970, 1, 1) + timedelta(value))
    if literal.type in (TIMESTAMP, TIMESTAMP_NTZ) and abs(value) < 6 * 10**16:
        return (datetime(1970, 1, 1) + timedelta(microseconds=value)).isoformat()
    return repr(value) if literal.type == STRING else str(value)
