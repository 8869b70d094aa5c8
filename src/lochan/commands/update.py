"""UPDATE and DELETE."""

from contextlib import ExitStack

from lochan.commands.dispatch import Output, runs
from lochan.commands.target import Target, row_counts
from lochan.plan import build, typed
from lochan.plan import operators as op
from lochan.plan.commands import Delete, Update
from lochan.planning.scans import plan_scans
from lochan.planning.statement import Statement
from lochan.tables.changes import RowChanges
from lochan.tables.table import Operation


@runs(Update, row_counts("num_affected_rows"))
@runs(Delete, row_counts("num_affected_rows"))
def change_rows(statement: Statement, command: Update | Delete) -> Output:
    analyzer, engine = statement.analyzer, statement.engine
    target = Target(statement, command.target)
    condition: typed.Expression = typed.TRUE
    if command.condition is not None:
        condition = analyzer.condition(command.condition, target.bound)
    operation, values = Operation("delete"), {}
    if isinstance(command, Update):
        operation = Operation("update")
        values = target.new_values(
            command.assignments, lambda one: analyzer.expression(one.value, target.bound)
        )
        target.snapshot.check_assignment(operation, list(values))

    found = op.project(op.where(target.scan, condition), [*target.row_id, *values.items()])
    read = target.read(condition)
    with target.snapshot.begin(operation) as transaction, ExitStack() as held:
        count = None
        if not values and target.selects_partitions(condition):
            count = transaction.drop_partitions(read)
        if count is None:
            rows = held.enter_context(engine.materialize(plan_scans(found)))
            [(count,)] = engine.rows(op.aggregate(rows, [], [("count", build.count_rows())]))
            transaction.apply(_changes(rows, count, tuple(values)), read)
        transaction.commit()
    return [(count,)]


def _changes(rows: op.Operator, count: int, updated: tuple[str, ...]) -> RowChanges:
    if count == 0:
        return RowChanges()
    if updated:
        return RowChanges(updates=rows, updated=updated, num_updated=count)
    return RowChanges(deletes=rows, num_deleted=count)
