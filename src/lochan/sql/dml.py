"""INSERT, UPDATE, DELETE and MERGE."""

from lochan.core.errors import Unsupported
from lochan.plan import commands as m
from lochan.plan.relations import Relation, SubqueryAlias, Table
from lochan.sql import expressions, properties, queries, sources
from lochan.sql.cursor import Cursor, is_identifier
from lochan.sql.lexer import STRING
from lochan.sql.lookahead import starts_query

_MATCHED, _NOT_MATCHED, _BY_SOURCE = "MATCHED", "NOT_MATCHED", "NOT_MATCHED_BY_SOURCE"


def insert(c: Cursor) -> m.Insert:
    overwrite = c.expect_any("INTO", "OVERWRITE") == "OVERWRITE"
    to_directory = c.at("LOCAL", "DIRECTORY") or c.at("DIRECTORY", STRING)
    if overwrite and (to_directory or c.at("DIRECTORY", "USING")):
        raise Unsupported("INSERT OVERWRITE DIRECTORY", "Use df.write.save(path).")
    if is_identifier(c.peek()):
        c.accept("TABLE")
    table = Table(c.name(), sources.table_options(c))
    partition = properties.partition_spec(c)
    if c.at("IF", "NOT", "EXISTS"):
        raise Unsupported("INSERT with IF NOT EXISTS")
    by_name = c.accept("BY", "NAME")
    has_columns = not by_name and c.key == "(" and c.peek() != "(" and not starts_query(c, 1)
    columns = c.identifiers() if has_columns else ()
    condition = None
    if not (overwrite or partition or columns or by_name) and c.accept("REPLACE", "WHERE"):
        overwrite, condition = True, expressions.expression(c)
    ctes, c.statement_ctes = c.statement_ctes, None
    query = queries.under(ctes, queries.query(c))
    return m.Insert(table, query, overwrite, columns, by_name, partition, condition)


def update(c: Cursor) -> m.Update:
    target = _target(c)
    c.expect("SET")
    return m.Update(target, c.separated(_assignment), expressions.where(c))


def delete(c: Cursor) -> m.Delete:
    c.expect("FROM")
    return m.Delete(_target(c), expressions.where(c))


def merge(c: Cursor) -> m.Merge:
    schema_evolution = c.accept("WITH", "SCHEMA", "EVOLUTION")
    c.expect("INTO")
    target = _target(c)
    c.expect("USING")
    if c.key == "(":
        source = _aliased(c, expressions.subquery(c))
    else:
        table = Table(c.name(), sources.table_options(c))
        source = _aliased(c, queries.under(c.statement_ctes, table))
    c.expect("ON")
    condition = expressions.expression(c)
    matched, not_matched, by_source = (
        _clauses(c, kind) for kind in (_MATCHED, _NOT_MATCHED, _BY_SOURCE)
    )
    if not (matched or not_matched or by_source):
        raise c.error("MERGE_WITHOUT_WHEN", "MERGE needs at least one WHEN clause.")
    return m.Merge(target, source, condition, matched, not_matched, by_source, schema_evolution)


def _target(c: Cursor) -> Relation:
    name = c.name()
    ctes = c.statement_ctes.definitions if c.statement_ctes else ()
    if len(name) == 1 and any(cte.name.lower() == name[0].lower() for cte in ctes):
        raise Unsupported("changing the rows of a WITH query")
    return _aliased(c, Table(name, sources.table_options(c)))


def _aliased(c: Cursor, child: Relation) -> Relation:
    start = c.index
    result = sources.aliased(c, child)
    if result is not child and isinstance(result, SubqueryAlias) and result.columns:
        raise c.error("COLUMN_ALIASES_NOT_ALLOWED", "This alias cannot name columns.", start)
    return result


def _assignment(c: Cursor) -> m.Assignment:
    column = c.name()
    c.expect_any("=", "==")
    return m.Assignment(column, expressions.expression(c))


def _clauses(c: Cursor, kind: str) -> tuple[m.MergeClause, ...]:
    clauses: list[m.MergeClause] = []
    while _accept_when(c, kind):
        if clauses and clauses[-1].condition is None:
            message = f"Only the last {kind.replace('_', ' ')} clause may have no condition."
            raise c.error(f"NON_LAST_{kind}_CLAUSE_OMIT_CONDITION", message)
        condition = expressions.expression(c) if c.accept("AND") else None
        c.expect("THEN")
        if kind == _NOT_MATCHED:
            clauses.append(m.MergeClause("insert", condition, _inserted(c)))
        elif c.expect_any("UPDATE", "DELETE") == "DELETE":
            clauses.append(m.MergeClause("delete", condition))
        else:
            c.expect("SET")
            assignments = None if kind == _MATCHED and c.accept("*") else c.separated(_assignment)
            clauses.append(m.MergeClause("update", condition, assignments))
    return tuple(clauses)


def _accept_when(c: Cursor, kind: str) -> bool:
    if kind == _MATCHED:
        return c.accept("WHEN", "MATCHED")
    by_source = ("WHEN", "NOT", "MATCHED", "BY", "SOURCE")
    if kind == _BY_SOURCE:
        return c.accept(*by_source)
    if c.at(*by_source):
        return False
    return c.accept("WHEN", "NOT", "MATCHED", "BY", "TARGET") or c.accept("WHEN", "NOT", "MATCHED")


def _inserted(c: Cursor) -> tuple[m.Assignment, ...] | None:
    c.expect("INSERT")
    if c.accept("*"):
        return None
    start = c.index
    columns = c.bracketed(Cursor.name)
    c.expect("VALUES")
    values = c.bracketed(expressions.expression)
    if len(columns) != len(values):
        raise c.invalid(f"INSERT names {len(columns)} columns for {len(values)} values.", start)
    return tuple(map(m.Assignment, columns, values))
