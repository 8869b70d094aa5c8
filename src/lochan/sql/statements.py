"""Picks the rule for a statement by its first word."""

from collections.abc import Callable

from lochan.core.errors import Unsupported
from lochan.plan.commands import Command
from lochan.plan.relations import Relation
from lochan.sql import ddl, dml, queries, settings
from lochan.sql.cursor import Cursor

_DML: dict[str, Callable[[Cursor], Command]] = {
    "INSERT": dml.insert,
    "UPDATE": dml.update,
    "DELETE": dml.delete,
    "MERGE": dml.merge,
}
_RULES: dict[str, Callable[[Cursor], Command]] = {
    "CREATE": ddl.create,
    "REPLACE": ddl.replace_table,
    "DROP": ddl.drop,
    "SET": settings.set_,
    "RESET": settings.reset,
}
_REFUSED = {
    "BEGIN": "SQL scripting (BEGIN … END)",
    "DECLARE": "session variables (DECLARE)",
    "EXECUTE": "EXECUTE IMMEDIATE",
    "LOAD": "LOAD DATA",
    "ADD": "ADD JAR, ADD FILE and ADD ARCHIVE",
    "LIST": "LIST JAR, LIST FILE and LIST ARCHIVE",
    "START": "START TRANSACTION",
    **{word: word for word in ("COMMIT", "ROLLBACK", "GRANT", "REVOKE", "LOCK", "UNLOCK")},
    **{word: word for word in ("EXPORT", "IMPORT", "DFS")},
}


def statement(c: Cursor) -> Relation | Command:
    if c.key in _REFUSED:
        raise Unsupported(_REFUSED[c.key])
    if rule := _RULES.get(c.key):
        c.skip()
        return rule(c)
    ctes = queries.ctes(c)
    if rule := _DML.get(c.key):
        c.skip()
        c.statement_ctes = ctes
        return rule(c)
    return queries.under(ctes, queries.body(c))
