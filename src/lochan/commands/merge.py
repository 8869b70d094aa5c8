"""MERGE: one join decides what happens to each row, and the format gets the row changes."""

from contextlib import ExitStack

from lochan.commands.dispatch import Output, runs
from lochan.commands.merge_clauses import MergeClauses
from lochan.commands.merge_keys import SourceSurvey, column_of, keys_of
from lochan.commands.target import Target, row_counts
from lochan.commands.writing import begin
from lochan.core import types as t
from lochan.core.errors import ExecutionError
from lochan.functions.casts.cast import pretty_string
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.plan.commands import Merge, MergeClause
from lochan.plan.typed import Column, Expression, literal
from lochan.planning.scans import plan_scans
from lochan.planning.statement import Statement
from lochan.tables.changes import RowChanges
from lochan.tables.table import Operation, Transaction

_COUNTS = ("num_affected_rows", "num_updated_rows", "num_deleted_rows", "num_inserted_rows")
_NO_CLAUSE = -1


@runs(Merge, row_counts(*_COUNTS))
def merge(statement: Statement, command: Merge) -> Output:
    plan = MergePlan(statement, command)
    operation = plan.operation
    plan.target.snapshot.check_assignment(operation, plan.updated)
    with begin(statement, plan.target.snapshot, operation) as transaction, ExitStack() as held:
        # Computed once: it may be costly or random, and is read more than once.
        source = held.enter_context(statement.engine.materialize(plan_scans(plan.source_rows)))
        survey = SourceSurvey(
            statement.engine, source, [] if command.not_matched_by_source else plan.keys
        )
        condition = build.all_of([plan.condition, *survey.bounds])
        decided = plan.decisions(source, survey.narrowed(plan.target.scan), condition)
        decided = plan.enforced(plan_scans(decided), transaction, held)
        decided = held.enter_context(statement.engine.materialize(decided))
        changes = plan.changes(decided, source, survey.rows)
        read = typed.TRUE if command.not_matched_by_source else condition
        transaction.apply(changes, plan.target.read(read))
        transaction.commit()
    counts = changes.num_updated, changes.num_deleted, changes.num_inserted
    return [(0, 0, 0, 0) if transaction.is_repeat else (sum(counts), *counts)]


class MergePlan:
    """A resolved MERGE. Its steps, in order, are `decisions`, `enforced` and `changes`."""

    def __init__(self, statement: Statement, command: Merge) -> None:
        self._statement = statement
        self._command = command
        self.target = Target(statement, command.target)
        self._source = statement.analyzer.relation(command.source)
        self.condition = statement.analyzer.condition(
            command.condition, self.target.bound, self._source
        )
        self.keys = keys_of(self.condition, {column.id for column in self.target.scan.output})
        self._in_source = typed.new_column("in_source", t.BOOLEAN)
        in_source = build.is_not_null(self._in_source)
        in_target = build.is_not_null(self.target.row_id[0])
        self._matched = build.all_of([in_source, in_target])
        clauses = MergeClauses(statement, command, self.target, self._source)
        self._clauses = clauses.resolve(
            self._matched, build.negate(in_target), build.negate(in_source)
        )
        self._enforcer = clauses.enforcer
        schema = self.target.schema
        evolved = None if schema == self.target.snapshot.data_schema else schema
        self.operation = Operation("merge", clauses.parameters(), evolved)
        assigned = {name for c in self._clauses if c.action == "update" for name in c.given}
        if assigned:
            assigned.update(self.target.snapshot.ordering_columns)
        self.updated = self._enforcer.changed_by(assigned)

        visible = {column.id for column in self._source.columns}
        parts = [part for one in self._clauses for part in (one.applies, *one.values.values())]
        used = typed.column_ids(build.all_of([self.condition, *parts]))
        kept = tuple(c for c in self._source.plan.output if c.id in visible | used)
        self.source_rows = op.Project(
            (*kept, self._in_source), self._source.plan, (*kept, typed.TRUE)
        )

    def decisions(
        self, source: op.Operator, stored: op.Operator, condition: Expression
    ) -> op.Operator:
        """The row id, the index of the clause that applies, and the new values."""
        command, target = self._command, self.target
        kinds: list[list[op.JoinKind]] = [["inner", "right"], ["left", "full"]]
        kind = kinds[bool(command.not_matched)][bool(command.not_matched_by_source)]
        joined = op.join(source, stored, kind, condition)
        choice = build.case(
            ((clause.applies, _index(index)) for index, clause in enumerate(self._clauses)),
            _index(_NO_CLAUSE),
        )
        chosen = op.project(joined, [*joined.output, ("clause", choice)])
        clause = chosen.output[-1]
        wanted: list[Expression] = [build.compare(">", clause, _index(_NO_CLAUSE))]
        if command.matched:  # kept with no clause too, to find a row that is matched twice
            wanted.append(self._matched)

        needed = self._enforcer.needed_by(self.updated)
        # The target is read only for the needed columns that some update leaves as they are.
        updates = [one for one in self._clauses if one.action == "update"]
        kept = {name for name in needed if any(name not in one.values for one in updates)}
        kept.update(set(needed).intersection(target.snapshot.ordering_columns))

        def value(name: str) -> tuple[str, Expression]:
            branches = [
                (build.compare("=", clause, _index(index)), one.values[name])
                for index, one in enumerate(self._clauses)
                if name in one.values
            ]
            old = target.old[name]
            return name, build.case(branches, old if name in kept else literal(None, old.type))

        values = map(value, target.schema.names if command.not_matched else needed)
        return op.project(op.where(chosen, build.any_of(wanted)), [*target.row_id, clause, *values])

    def enforced(
        self, decided: op.Operator, transaction: Transaction, held: ExitStack
    ) -> op.Operator:
        """With generated and identity values filled in, and constraints checked."""
        width = len(self.target.row_id)
        inserted = self._chose(decided, [one.action == "insert" for one in self._clauses])
        given = {
            name: self._chose(decided, [name in one.given for one in self._clauses])
            for name in self.target.schema.names
        }
        return self._enforcer.apply(
            decided, transaction, held, inserted=inserted, given=given, skip=width + 1
        )

    def _chose(self, decided: op.Operator, among: list[bool]) -> Expression:
        """Whether a row's clause is one of those marked."""
        clause = decided.output[len(self.target.row_id)]
        indexes = (index for index, marked in enumerate(among) if marked)
        return build.any_of(build.compare("=", clause, _index(index)) for index in indexes)

    def changes(self, decided: op.Operator, source: op.Operator, source_rows: int) -> RowChanges:
        width = len(self.target.row_id)
        ids = decided.output[:width]
        values = {column.name: column for column in decided.output[width + 1 :]}
        if self._command.matched and self._is_ambiguous(decided, source):
            decided = self._one_per_row(decided, values)

        def does(action: str) -> Expression:
            return self._chose(decided, [one.action == action for one in self._clauses])

        counts = [(a, build.count_rows(does(a))) for a in ("delete", "update", "insert")]
        [(deleted, updated, inserted)] = self._statement.engine.rows(
            op.aggregate(decided, [], counts)
        )

        def part(action: str, count: int, columns: list[Column]) -> op.Operator | None:
            return op.project(op.where(decided, does(action)), columns) if count else None

        return RowChanges(
            part("delete", deleted, list(ids)),
            part("update", updated, [*ids, *(values[name] for name in self.updated)]),
            part("insert", inserted, list(values.values())),
            tuple(self.updated),
            num_deleted=deleted,
            num_updated=updated,
            num_inserted=inserted,
            num_source_rows=source_rows,
        )

    def _is_ambiguous(self, decided: op.Operator, source: op.Operator) -> bool:
        """Whether some target row has several source rows. Raises if that has no one meaning."""
        ids = decided.output[: len(self.target.row_id)]
        if not self._repeated(op.where(decided, build.is_not_null(ids[0])), list(ids)):
            return False
        only_deletes = self._command.matched == (MergeClause("delete"),)
        if only_deletes or (self.updated and self.target.snapshot.ordering_columns):
            return True
        raise ExecutionError(
            self.target.table.ambiguous_merge_error,
            f"Several source rows match one target row{self._ambiguous_key(source)},"
            " so the result would depend on their order. Remove duplicates from the source.",
        )

    def _ambiguous_key(self, source: op.Operator) -> str:
        joined = op.join(source, self.target.scan, "inner", self.condition)
        shown = [column for key in self.keys if (column := column_of(key.target))]
        shown = shown or list(self.target.bound.columns[:3])
        texts = [pretty_string(column, self._statement.context) for column in shown]
        found = self._repeated(plan_scans(joined), [*texts, *self.target.row_id]) or ()
        return "".join(f", with {c.name} = {v}" for c, v in zip(shown, found, strict=False))

    def _repeated(self, rows: op.Operator, keys: list[Expression]) -> tuple[object, ...] | None:
        groups = op.aggregate(rows, [("key", k) for k in keys], [("count", build.count_rows())])
        repeated = op.where(groups, build.compare(">", groups.output[-1], literal(1, t.LONG)))
        found = self._statement.engine.rows(op.Limit(repeated.output, repeated, 1))
        return found[0] if found else None

    def _one_per_row(self, decided: op.Operator, values: dict[str, Column]) -> op.Operator:
        width = len(self.target.row_id)
        ids, clause = decided.output[:width], decided.output[width]
        has_clause = build.compare(">", clause, _index(_NO_CLAUSE))
        ordering = [values[n] for n in self.target.snapshot.ordering_columns if n in values]
        order = tuple(typed.SortKey(key, False, False) for key in (has_clause, *ordering, clause))
        ranked = op.window(decided, build.numbering(*order, within=ids))
        first = build.compare("=", ranked.output[-1], literal(1, t.LONG))
        return op.where(ranked, build.any_of([first, build.is_null(ids[0])]))


def _index(value: int) -> Expression:
    return literal(value, t.INT)
