"""Picks the rule for a statement by its first word."""

from collections.abc import Callable

from lochan.core.errors import Unsupported
from lochan.plan.catalog_commands import Explain
from lochan.plan.commands import Command
from lochan.plan.relations import Relation
from lochan.sql import alter, ddl, dml, inspection, maintenance, queries, settings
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
    "USE": settings.use,
    "ALTER": alter.alter,
    "COMMENT": alter.comment_on,
    "SHOW": inspection.show,
    "DESCRIBE": inspection.describe,
    "DESC": inspection.describe,
    "CACHE": maintenance.cache,
    "UNCACHE": maintenance.uncache,
    "CLEAR": maintenance.clear_cache,
    "REFRESH": maintenance.refresh,
    "ANALYZE": maintenance.analyze,
    "MSCK": maintenance.msck,
    "REPAIR": maintenance.repair,
    "TRUNCATE": maintenance.truncate,
    "OPTIMIZE": maintenance.optimize,
    "VACUUM": maintenance.vacuum,
    "RESTORE": maintenance.restore,
    "CONVERT": maintenance.convert,
    "REORG": maintenance.reorg,
    "GENERATE": maintenance.generate,
    "CALL": maintenance.call,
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
    if c.accept("EXPLAIN"):
        mode = c.accept_any("EXTENDED", "FORMATTED", "COST", "CODEGEN") or "SIMPLE"
        c.descend()
        return Explain(statement(c), mode.lower())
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
