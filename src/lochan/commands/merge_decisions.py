"""What a MERGE has decided for each row, and the row changes that come of that."""

from collections.abc import Callable, Sequence

from lochan.commands.merge_clauses import Clause
from lochan.core import types as t
from lochan.engine.engine import Engine
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.plan.typed import Column, Expression, literal
from lochan.tables.changes import RowChanges

NO_CLAUSE = literal(-1, t.INT)


def choice(clauses: Sequence[Clause]) -> Expression:
    """The index of the first clause that applies."""
    return build.case(((c.applies, literal(i, t.INT)) for i, c in enumerate(clauses)), NO_CLAUSE)


def is_chosen(clause: Column, index: int) -> Expression:
    return build.compare("=", clause, literal(index, t.INT))


class Decisions:
    """`rows` has the row id, which is NULL for a new row, the `choice`, and the new values."""

    def __init__(self, rows: op.Operator, id_width: int, clauses: Sequence[Clause]) -> None:
        self.rows, self._clauses = rows, clauses
        self.ids, self._clause = rows.output[:id_width], rows.output[id_width]
        self._values = {column.name: column for column in rows.output[id_width + 1 :]}

    def over(self, rows: op.Operator) -> "Decisions":
        return Decisions(rows, len(self.ids), self._clauses)

    def chose(self, among: Callable[[Clause], bool]) -> Expression:
        indexes = (index for index, clause in enumerate(self._clauses) if among(clause))
        return build.any_of(is_chosen(self._clause, index) for index in indexes)

    def does(self, action: str) -> Expression:
        return self.chose(lambda clause: clause.action == action)

    def sets(self, name: str) -> Expression:
        return self.chose(lambda clause: name in clause.given)

    def are_ambiguous(self, engine: Engine) -> bool:
        """Whether some target row has several source rows."""
        stored = op.where(self.rows, build.is_not_null(self.ids[0]))
        return repeated(engine, stored, self.ids) is not None

    def one_per_row(self, ordering_columns: Sequence[str]) -> "Decisions":
        """For each target row, the one that has a clause and the highest ordering values."""
        has_clause = build.compare(">", self._clause, NO_CLAUSE)
        ordering = [self._values[name] for name in ordering_columns if name in self._values]
        order = (typed.SortKey(key, False, False) for key in (has_clause, *ordering, self._clause))
        ranked = op.window(self.rows, build.numbering(*order, within=self.ids))
        first = build.compare("=", ranked.output[-1], literal(1, t.LONG))
        kept = op.where(ranked, build.any_of([first, build.is_null(self.ids[0])]))
        return self.over(op.project(kept, self.rows.output))

    def changes(self, engine: Engine, updated: Sequence[str], source_rows: int) -> RowChanges:
        columns = {
            "delete": self.ids,
            "update": (*self.ids, *(self._values[name] for name in updated)),
            "insert": tuple(self._values.values()),
        }
        calls = [(action, build.count_rows(self.does(action))) for action in columns]
        [counts] = engine.rows(op.aggregate(self.rows, [], calls))
        deletes, updates, inserts = (
            op.project(op.where(self.rows, self.does(action)), columns[action]) if count else None
            for action, count in zip(columns, counts, strict=True)
        )
        num_deleted, num_updated, num_inserted = counts
        return RowChanges(
            deletes,
            updates,
            inserts,
            tuple(updated),
            num_deleted,
            num_updated,
            num_inserted,
            source_rows,
        )


def repeated(
    engine: Engine, rows: op.Operator, keys: Sequence[Expression]
) -> tuple[object, ...] | None:
    """The keys of some rows that share them."""
    groups = op.aggregate(rows, [("key", key) for key in keys], [("count", build.count_rows())])
    shared = op.where(groups, build.compare(">", groups.output[-1], literal(1, t.LONG)))
    found = engine.rows(op.Limit(shared.output, shared, 1))
    return found[0] if found else None
