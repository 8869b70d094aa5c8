"""UPDATE and DELETE."""

from contextlib import ExitStack

from lochan.commands.dispatch import Output, runs
from lochan.commands.rules import Enforcer
from lochan.commands.target import Target, row_counts
from lochan.commands.writing import begin, json_text
from lochan.plan import operators as op
from lochan.plan import typed
from lochan.plan.commands import Delete, Update
from lochan.planning.scans import plan_scans
from lochan.planning.statement import Statement
from lochan.tables.changes import RowChanges
from lochan.tables.table import Condition, Operation, Transaction


@runs(Update, row_counts("num_affected_rows"))
def update(statement: Statement, command: Update) -> Output:
    target = Target(statement, command.target)
    condition, parameters = _condition(statement, target, command)
    values = target.new_values(target.resolve(command.assignments, target.bound))
    enforcer = Enforcer(statement, target.table, target.schema, target.snapshot.rules)
    enforcer.check_given(values, updating=True)
    updated, operation = enforcer.changed_by(values), Operation("update", parameters)
    target.snapshot.check_assignment(operation, updated)

    width = len(target.row_id)
    row = [(name, values.get(name, target.old[name])) for name in enforcer.needed_by(updated)]
    rows: op.Operator = op.project(op.where(target.scan, condition), [*target.row_id, *row])
    with begin(statement, target.snapshot, operation) as transaction, ExitStack() as held:
        given = dict.fromkeys(values, typed.TRUE)
        rows = enforcer.apply(
            rows, transaction, held, inserted=typed.FALSE, given=given, skip=width
        )
        changed = (column for column in rows.output[width:] if column.name in updated)
        rows = op.project(rows, [*rows.output[:width], *changed])
        count = _apply(statement, transaction, rows, tuple(updated), target.read(condition))
    return [(count,)]


@runs(Delete, row_counts("num_affected_rows"))
def delete(statement: Statement, command: Delete) -> Output:
    target = Target(statement, command.target)
    condition, parameters = _condition(statement, target, command)
    read = target.read(condition)
    with begin(statement, target.snapshot, Operation("delete", parameters)) as transaction:
        count = transaction.drop_partitions(read) if target.selects_partitions(condition) else None
        if count is None:
            rows = op.project(op.where(target.scan, condition), target.row_id)
            return [(_apply(statement, transaction, rows, (), read),)]
        transaction.commit()
    return [(count,)]


def _condition(
    statement: Statement, target: Target, command: Update | Delete
) -> tuple[typed.Expression, dict[str, str]]:
    """Also how history shows it."""
    if command.condition is None:
        return typed.TRUE, {"predicate": json_text(["true"] if isinstance(command, Delete) else [])}
    condition = statement.analyzer.condition(command.condition, target.bound)
    text = statement.analyzer.text(command.condition, target.bound)
    return condition, {"predicate": json_text([text])}


def _apply(
    statement: Statement,
    transaction: Transaction,
    found: op.Operator,
    updated: tuple[str, ...],
    read: Condition,
) -> int:
    """Commits an update of these columns, or a delete if there are none. Counts the rows."""
    with statement.engine.materialize(plan_scans(found)) as rows:
        count = statement.engine.count(rows)
        changes = RowChanges()
        if count and updated:
            changes = RowChanges(updates=rows, updated=updated, num_updated=count)
        elif count:
            changes = RowChanges(deletes=rows, num_deleted=count)
        transaction.apply(changes, read)
        transaction.commit()
    return 0 if transaction.is_repeat else count
