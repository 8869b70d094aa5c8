"""`${name}` in SQL text, which Spark replaces before it parses, inside quotes too."""

import os
import re

from lochan.core.errors import IllegalArgument
from lochan.core.settings import Settings

_REFERENCE = re.compile(r"\$\{(?:(\w++):)?([^\s}]{1,1000}+)\}")
_SETTING_PREFIXES = (None, "spark", "sparkconf", "hiveconf", "hivevar")
_LONGEST = 2**26  # characters: each level of references can double the text


def substitute(text: str, settings: Settings) -> str:
    """A setting that is not set gives nothing; any other unknown reference stays as it is."""
    if "${" not in text or not settings.boolean("spark.sql.variable.substitute"):
        return text
    values: dict[str, str | None] = {}  # None while it is being expanded

    def expand(text: str) -> str:
        expanded = _REFERENCE.sub(value_of, text)
        if len(expanded) > _LONGEST:
            raise IllegalArgument(f"The variables expand to over {_LONGEST:,} characters.")
        return expanded

    def value_of(match: re.Match[str]) -> str:
        reference, prefix, name = match[0], match[1], match[2]
        if reference not in values:
            given = os.environ.get(name) if prefix == "env" else None
            if prefix in _SETTING_PREFIXES:
                given = settings.get(name, "")
            values[reference] = None
            values[reference] = reference if given is None else expand(given)
        if (value := values[reference]) is None:
            raise IllegalArgument(f"The variable {reference} refers to itself.")
        return value

    return expand(text)
