"""azdata's global flags, which say how a command's result is printed."""

import functools
import json
import re
from collections.abc import Callable
from typing import Any

import click

_ONE_LINE = str.maketrans({"\t": "\\t", "\n": "\\n", "\r": "\\r"})
_JSON_STRING = re.compile(r'("(?:[^"\\]|\\.)*+")(:?)')


def _keep_verbose(context: click.Context, _: click.Parameter, value: bool) -> None:
    context.meta["verbose"] = value


verbose = click.option(
    "--verbose",
    "--debug",
    is_flag=True,
    expose_value=False,
    callback=_keep_verbose,
    help="Show on stderr each request, or where each path leads.",
)


def note(text: str) -> None:
    """For `--verbose`."""
    if click.get_current_context().meta["verbose"]:
        click.echo(text, err=True)


def prints(function: Callable[..., Any]) -> Callable[..., None]:
    """Goes right below `command`. The function returns what JSON can hold, or None for nothing."""
    # Where a command has --queue, -q means that.
    taken = any("-q" in flag.opts for flag in getattr(function, "__click_params__", ()))

    @click.option(
        "--output",
        "-o",
        type=click.Choice(["json", "jsonc", "table", "tsv"]),
        default="json",
        show_default=True,
        help="jsonc is JSON, in colour on a terminal.",
    )
    @click.option(
        *(["--query"] if taken else ["--query", "-q"]),
        metavar="JMESPATH",
        callback=_compile,
        help="Print only this part of the result.",
    )
    @verbose
    @functools.wraps(function)
    def run(output: str, query: Any, **arguments: Any) -> None:
        result = function(**arguments)
        if result is not None:
            try:
                result = query.search(result) if query else result
            except ValueError as error:
                raise click.BadParameter(str(error), param_hint="--query") from None
            click.echo(_format(result, output))

    return run


def _compile(_: click.Context, __: click.Parameter, text: str | None) -> Any:
    import jmespath

    try:
        return None if text is None else jmespath.compile(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def _format(result: Any, output: str) -> str:
    if output.startswith("json"):
        text = json.dumps(result, indent=2, ensure_ascii=False)
        return _JSON_STRING.sub(_coloured, text) if output == "jsonc" else text
    items = result if isinstance(result, list) else [result]
    records = [_record(item) for item in items]
    names = list({name: None for record in records for name in record})
    rows = [[_cell(record.get(name)) for name in names] for record in records]
    if output == "tsv":
        return "\n".join("\t".join(cell.translate(_ONE_LINE) for cell in row) for row in rows)
    from lochan.session.display import format_table

    return format_table(names, rows).rstrip("\n")


def _coloured(string: re.Match[str]) -> str:
    return click.style(string[1], fg="blue" if string[2] else "green") + string[2]


def _record(item: Any) -> dict[str, Any]:
    if isinstance(item, list):
        return {f"Column{number}": value for number, value in enumerate(item, 1)}
    return item if isinstance(item, dict) else {"Result": item}


def _cell(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
