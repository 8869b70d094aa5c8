"""Functions of the session, and others of no family."""

from collections.abc import Sequence

from lochan.core import types as t
from lochan.core.errors import Unsupported
from lochan.core.settings import SPARK_VERSION
from lochan.functions.invocation import Invocation
from lochan.functions.registry import as_call, function, shown
from lochan.functions.templates import row_position
from lochan.plan.dialect import fail
from lochan.plan.typed import Expression, literal


@function("typeof")
def _typeof(call: Invocation) -> Expression:
    return literal(str(call.count(1, 1)[0].type), t.STRING)


def _raise_error_name(name: str, arguments: Sequence[str]) -> str:
    return f"{name}(USER_RAISED_EXCEPTION, map(errorMessage, {', '.join(arguments)}))"


@function("raise_error", display=_raise_error_name)
def _raise_error(call: Invocation) -> Expression:
    if len(call.count(1, 2)) == 2:
        raise Unsupported("`raise_error` with an error class")
    template = f"{fail('USER_RAISED_EXCEPTION', '$0')}::INTEGER"
    # Called non-deterministic so that nothing evaluates it ahead of the branch that guards it.
    return call.result(t.NULL, template, *call.expect(t.STRING), nullable=True, deterministic=False)


def _assert_name(name: str, arguments: Sequence[str]) -> str:
    return as_call(name, [*arguments, f"'{arguments[0]}' is not true!"][:2])


@function("assert_true", display=_assert_name)
def _assert_true(call: Invocation) -> Expression:
    arguments = call.expect(t.BOOLEAN, t.STRING, optional=1)
    message = "$1" if arguments[1:] else "'The condition of `assert_true` is not true!'"
    template = f"CASE WHEN $0 THEN NULL ELSE {fail('USER_RAISED_EXCEPTION', message)}::INTEGER END"
    return call.result(t.NULL, template, *arguments, nullable=True, deterministic=False)


@function("current_database", "current_schema", display=shown(name="current_schema"))
@function("current_catalog")
def _current(call: Invocation) -> Expression:
    call.count(0, 0)
    is_catalog = call.name == "current_catalog"
    return literal("spark_catalog" if is_catalog else call.context.database, t.STRING)


@function("current_user", "session_user", "user")
def _user(call: Invocation) -> Expression:
    import getpass
    import os

    call.count(0, 0)
    return literal(os.environ.get("SPARK_USER") or getpass.getuser(), t.STRING)


@function("version")
def _version(call: Invocation) -> Expression:
    call.count(0, 0)
    return literal(f"{SPARK_VERSION} lochan", t.STRING)  # where Spark names its git revision


@function("spark_partition_id", display=shown(name="SPARK_PARTITION_ID"))
def _partition(call: Invocation) -> Expression:
    call.count(0, 0)
    return call.result(t.INT, "0::INTEGER")


@function("monotonically_increasing_id")
def _increasing_id(call: Invocation) -> Expression:
    call.count(0, 0)
    return call.result(t.LONG, "$0 - 1", row_position(call))
