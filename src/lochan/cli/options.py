"""Flags that several commands take."""

import click


def _settings(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    settings = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not (key and equals):
            raise click.BadParameter(f"'{pair}' is not KEY=VALUE.")
        settings[key.strip()] = value
    return settings


conf = click.option(
    "--conf",
    "-c",
    multiple=True,
    metavar="KEY=VALUE",
    callback=_settings,
    help="A Spark, Delta or Hudi setting. May be repeated.",
)
