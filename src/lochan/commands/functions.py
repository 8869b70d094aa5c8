"""SHOW FUNCTIONS."""

from lochan.analysis.routines import built_in_names
from lochan.commands.dispatch import columns, runs
from lochan.commands.show import matches
from lochan.core.types import STRING
from lochan.functions.registry import all_functions
from lochan.plan.catalog_commands import ShowFunctions
from lochan.planning.statement import Statement


def names(statement: Statement, scope: str = "all") -> set[str]:
    """Of Spark's built-in functions, only those that Lochan has."""
    found: set[str] = set()
    if scope != "user":
        found |= all_functions().keys() & built_in_names()
    if scope != "system":
        found |= statement.functions.keys() | statement.table_functions.keys()
    return found


@runs(ShowFunctions, columns(function=STRING))
def show(statement: Statement, command: ShowFunctions) -> list[tuple[str]]:
    if command.database:
        statement.catalog.database(statement.catalog.database_name(command.database))
    found = sorted(names(statement, command.scope))
    return [(name,) for name in found if matches(command.pattern, name)]
