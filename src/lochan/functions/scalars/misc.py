"""Functions of the session, and others of no family."""

from collections.abc import Sequence

from lochan.core import types as t
from lochan.core.errors import Unsupported
from lochan.functions.invocation import Invocation
from lochan.functions.registry import function, shown
from lochan.functions.templates import seeded_bits
from lochan.plan.dialect import fail
from lochan.plan.typed import Expression, literal


@function("typeof")
def _typeof(call: Invocation) -> Expression:
    return literal(str(call.count(1, 1)[0].type), t.STRING)


@function("uuid", display=lambda name, arguments: "uuid()")
def _uuid(call: Invocation) -> Expression:
    if bits := seeded_bits(call):
        version_4 = r"'(.{8})(.{4}).(...).(...)(.{12})', '\1-\2-4\3-a\4-\5'"
        template = f"regexp_replace(md5($0::VARCHAR), {version_4})"
        return call.result(t.STRING, template, bits, nullable=False)
    return call.result(t.STRING, "uuid()::VARCHAR", deterministic=False)


def _raise_error_name(name: str, arguments: Sequence[str]) -> str:
    return f"{name}(USER_RAISED_EXCEPTION, map(errorMessage, {', '.join(arguments)}))"


@function("raise_error", display=_raise_error_name)
def _raise_error(call: Invocation) -> Expression:
    if len(call.count(1, 2)) == 2:
        raise Unsupported("`raise_error` with an error class")
    template = f"{fail('USER_RAISED_EXCEPTION', '$0')}::INTEGER"
    # Called non-deterministic so that nothing evaluates it ahead of the branch that guards it.
    return call.result(t.NULL, template, *call.expect(t.STRING), nullable=True, deterministic=False)


@function("current_database", "current_schema", display=shown(name="current_schema"))
@function("current_catalog")
def _current(call: Invocation) -> Expression:
    call.count(0, 0)
    is_catalog = call.name == "current_catalog"
    return literal("spark_catalog" if is_catalog else call.context.database, t.STRING)
