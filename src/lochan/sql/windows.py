"""OVER and WINDOW clauses."""

from msgspec.structs import force_setattr

from lochan.core.errors import AnalysisError, quoted
from lochan.plan.expressions import Expression, Frame, FrameBound, Over, SortOrder, WindowSpec
from lochan.sql import expressions
from lochan.sql.cursor import Cursor, is_identifier


def over(c: Cursor, function: Expression) -> Expression:
    """Applies the OVER clause that comes next, if one does."""
    if c.key != "OVER" or not (c.peek() == "(" or is_identifier(c.peek())):
        return function
    c.skip()
    window = _window(c)
    if isinstance(window, WindowSpec):
        return Over(function, window)
    use = Over(function, WindowSpec())
    c.window_uses.append((window, use))
    return use


def window_clause(c: Cursor, first_use: int) -> None:
    """Reads any WINDOW clause, and completes the uses of its names from `first_use` on."""
    if c.key != "WINDOW" or c.peek(2) != "AS":
        return
    start = c.index
    c.skip()
    definitions = c.separated(_definition)
    by_name = dict(definitions)
    if len(by_name) < len(definitions):
        message = "The WINDOW clause defines a name twice."
        raise c.error("INVALID_SQL_SYNTAX.REPETITIVE_WINDOW_DEFINITION", message, start)
    specs = {name: _resolve(c, start, window, by_name) for name, window in definitions}
    uses, c.window_uses[first_use:] = c.window_uses[first_use:], []
    for name, use in uses:
        if name in specs:
            # Nobody has seen the node yet, and this saves rebuilding the tree around it.
            force_setattr(use, "window", specs[name])
        else:
            c.window_uses.append((name, use))


def check_all_defined(c: Cursor) -> None:
    if c.window_uses:
        message = f"No WINDOW clause defines the window {quoted(c.window_uses[0][0])}."
        raise AnalysisError("MISSING_WINDOW_SPECIFICATION", message)


def _resolve(
    c: Cursor, start: int, window: WindowSpec | str, by_name: dict[str, WindowSpec | str]
) -> WindowSpec:
    if isinstance(window, WindowSpec):
        return window
    target = by_name.get(window)
    if isinstance(target, WindowSpec):
        return target
    fault = "UNRESOLVED" if target is None else "INVALID"
    message = f"{quoted(window)} is not the name of a window definition."
    raise c.error(f"INVALID_SQL_SYNTAX.{fault}_WINDOW_REFERENCE", message, start)


def _definition(c: Cursor) -> tuple[str, WindowSpec | str]:
    name = c.identifier()
    c.expect("AS")
    uses = len(c.window_uses)
    window = _window(c)
    if len(c.window_uses) > uses:
        raise c.invalid("A window's definition cannot use a named window.", c.index - 1)
    return name, window


def _window(c: Cursor) -> WindowSpec | str:
    if c.key != "(":
        return c.identifier()
    if c.peek(2) == ")" and is_identifier(c.peek()):
        return c.enclosed(Cursor.identifier)
    c.skip()
    partition_by: tuple[Expression, ...] = ()
    order_by: tuple[SortOrder, ...] = ()
    if keyword := c.accept_any("PARTITION", "DISTRIBUTE", "CLUSTER"):
        c.expect("BY")
        partition_by = c.separated(expressions.expression)
    if keyword != "CLUSTER" and c.accept_any("ORDER", "SORT"):
        c.expect("BY")
        order_by = c.separated(expressions.sort_order)
    frame = _frame(c) if c.key in ("ROWS", "RANGE") else None
    c.expect(")")
    return WindowSpec(partition_by, order_by, frame)


def _frame(c: Cursor) -> Frame:
    rows = c.take().upper() == "ROWS"
    if c.accept("BETWEEN"):
        start = _bound(c)
        c.expect("AND")
        end = _bound(c)
    else:
        start, end = _bound(c), FrameBound("current")
    return Frame("rows" if rows else "range", start, end)


def _bound(c: Cursor) -> FrameBound:
    if c.accept("CURRENT", "ROW"):
        return FrameBound("current")
    offset = None if c.accept("UNBOUNDED") else expressions.expression(c)
    preceding = c.expect_any("PRECEDING", "FOLLOWING") == "PRECEDING"
    return FrameBound("preceding" if preceding else "following", offset)
