"""MERGE: one join decides what happens to each row, and the format gets the row changes."""

from contextlib import ExitStack

from msgspec.structs import replace

from lochan.commands.dispatch import Output, runs
from lochan.commands.merge_clauses import MergeClauses
from lochan.commands.merge_decisions import NO_CLAUSE, Decisions, choice, is_chosen, repeated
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
from lochan.tables.table import Operation, Transaction

_COUNTS = ("num_affected_rows", "num_updated_rows", "num_deleted_rows", "num_inserted_rows")


@runs(Merge, row_counts(*_COUNTS))
def merge(statement: Statement, command: Merge) -> Output:
    plan, engine = MergePlan(statement, command), statement.engine
    target = plan.target
    target.snapshot.check_assignment(plan.operation, plan.updated)
    with begin(statement, target.snapshot, plan.operation) as transaction, ExitStack() as held:
        # Computed once: it may be costly or random, and is read more than once.
        source = held.enter_context(engine.materialize(plan_scans(plan.source_rows)))
        survey = SourceSurvey(engine, source, [] if command.not_matched_by_source else plan.keys)
        condition = build.all_of([plan.condition, *survey.bounds])
        decided = plan.decisions(source, survey.narrowed(target.scan), condition)
        checked = plan.enforced(decided, transaction, held)
        decided = decided.over(held.enter_context(engine.materialize(checked)))
        changes = plan.unambiguous(decided, source).changes(engine, plan.updated, survey.rows)
        read = typed.TRUE if command.not_matched_by_source else condition
        transaction.apply(changes, target.read(read))
        transaction.commit()
    counts = changes.num_updated, changes.num_deleted, changes.num_inserted
    return [(0, 0, 0, 0) if transaction.is_repeat else (sum(counts), *counts)]


class MergePlan:
    """A resolved MERGE. Its steps, in order, are `decisions`, `enforced` and `unambiguous`."""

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
    ) -> Decisions:
        command, target = self._command, self.target
        kinds: list[list[op.JoinKind]] = [["inner", "right"], ["left", "full"]]
        kind = kinds[bool(command.not_matched)][bool(command.not_matched_by_source)]
        joined = op.join(source, stored, kind, condition)
        chosen = op.project(joined, [*joined.output, ("clause", choice(self._clauses))])
        clause = chosen.output[-1]
        wanted: list[Expression] = [build.compare(">", clause, NO_CLAUSE)]
        if command.matched:  # kept with no clause too, to find a row that is matched twice
            wanted.append(self._matched)

        needed = self._enforcer.needed_by(self.updated)
        # The target is read only for the needed columns that some update leaves as they are.
        updates = [one for one in self._clauses if one.action == "update"]
        kept = {name for name in needed if any(name not in one.values for one in updates)}
        kept.update(set(needed).intersection(target.snapshot.ordering_columns))
        names = target.schema.names if command.not_matched else needed
        values = [(name, self._new_value(name, clause, name in kept)) for name in names]
        rows = op.project(op.where(chosen, build.any_of(wanted)), [*target.row_id, clause, *values])
        return Decisions(plan_scans(rows), len(target.row_id), self._clauses)

    def _new_value(self, name: str, clause: Column, keeps_old: bool) -> Expression:
        old = self.target.old[name]
        given = {i: one.values[name] for i, one in enumerate(self._clauses) if name in one.values}
        # A column cannot fail to be computed, and a row that is not written may hold anything.
        first = next(iter(given.values()), None)
        is_shared = not keeps_old and all(value == first for value in given.values())
        if is_shared and isinstance(first, Column) and first.type == old.type:
            return replace(first, nullable=True)
        branches = [(is_chosen(clause, index), value) for index, value in given.items()]
        return build.case(branches, old if keeps_old else literal(None, old.type))

    def enforced(
        self, decided: Decisions, transaction: Transaction, held: ExitStack
    ) -> op.Operator:
        """The rows with generated and identity values filled in, and constraints checked."""
        return self._enforcer.apply(
            decided.rows,
            transaction,
            held,
            inserted=decided.does("insert"),
            given={name: decided.sets(name) for name in self.target.schema.names},
            skip=len(decided.ids) + 1,
        )

    def unambiguous(self, decided: Decisions, source: op.Operator) -> Decisions:
        """Raises if several source rows match one target row, and that has no one meaning."""
        matched, ordering = self._command.matched, self.target.snapshot.ordering_columns
        if not matched or not decided.are_ambiguous(self._statement.engine):
            return decided
        if matched == (MergeClause("delete"),) or (self.updated and ordering):
            return decided.one_per_row(ordering)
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
        keys = [*texts, *self.target.row_id]
        found = repeated(self._statement.engine, plan_scans(joined), keys) or ()
        return "".join(f", with {c.name} = {v}" for c, v in zip(shown, found, strict=False))
