"""EXPLAIN."""

from lochan.commands import dispatch
from lochan.commands.dispatch import Output, columns, runs
from lochan.core.types import STRING
from lochan.plan.catalog_commands import Explain
from lochan.plan.commands import Command
from lochan.plan.relations import Relation
from lochan.planning import explanation
from lochan.planning.statement import Statement


@runs(Explain, columns(plan=STRING))
def explain(statement: Statement, command: Explain) -> Output:
    return [(plan_text(statement, command.plan, command.mode == "extended"),)]


def plan_text(statement: Statement, plan: Relation | Command, extended: bool) -> str:
    """A command is not run: the text names it, and shows the query that it would read."""
    if isinstance(plan, Relation):
        return explanation.explain(statement.analyzer.query(plan), extended)
    dispatch.schema(statement, plan)  # refuses one that Lochan lacks
    text = f"== Command ==\nExecute {type(plan).__name__}\n"
    query = getattr(plan, "query", None) or getattr(plan, "source", None)
    return (
        f"{text}\n{plan_text(statement, query, extended)}" if isinstance(query, Relation) else text
    )
