import re
import shlex

import click
import pytest
from click.testing import CliRunner

from lochan.cli.main import lochan


def commands(command=lochan, path=()):
    yield path
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), (*path, name))


def test_every_command_has_an_example_that_it_would_take():
    for path in commands():
        shown = CliRunner().invoke(lochan, [*path, "--help"], terminal_width=80).output
        examples = re.findall(r"^ +lochan (.*)", shown.partition("Example")[2], re.M)
        own = [words for words in map(shlex.split, examples) if tuple(words[: len(path)]) == path]
        assert own, path
        assert not re.search(r"\.\.\.$", shown.partition("Commands:")[2], re.M), "a cut summary"
        for words in own:
            command = lochan
            while isinstance(command, click.Group):
                command = command.get_command(click.Context(command), words.pop(0))
            shown = [o for o in command.params if isinstance(o, click.Option) and not o.hidden]
            assert [option.name for option in shown if not option.help] == [], path
            context = click.Context(command, **command.context_settings)
            command.make_parser(context).parse_args(words)


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["sqll"], "Did you mean `sql`?"),
        (["run", "job.py"], "The commands are batch, check,"),
        (["sql", "SELECT 1"], "after -e"),
    ],
)
def test_a_mistaken_command(arguments, advice):
    done = CliRunner().invoke(lochan, arguments)
    assert done.exit_code == 2
    assert advice in done.output
