"""Keeps secrets out of logs, replies and stored records."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from lochan.core.secrets import REDACTED, SECRET_NAME, without_passwords

_NAME = SECRET_NAME.pattern.removeprefix("(?i)")
_QUOTED = r"""(?:"[^"\n]{0,4096}"|'[^'\n]{0,4096}')"""
# Each pattern's first group stays. All repeats are bounded, so that time is linear in the text.
_PATTERNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"""((?:{_NAME})[\w.-]{{0,100}}+["']?\ ?[=:]\ ?)(?:{_QUOTED}|[^\s,;&"')}}]+)""",
        rf"""(\.(?:{_NAME})[\w.-]{{0,100}}+["'],\ ?|["']password["'],\ ?){_QUOTED}""",
        r"""(authorization["']?:\ ?["']?\w{1,20}+\ |[?&](?:sig|[\w-]{0,9}signature)=)[^\s&"']+""",
    )
]
_SHORTEST = 6  # a shorter value, such as `true`, would match ordinary text


class Redactor:
    """Knows the values of those of its settings and variables that have a secret's name."""

    def __init__(self, named: Iterable[tuple[str, str]]) -> None:
        self._named = [(name, value) for name, value in named if SECRET_NAME.search(name)]
        # A log is redacted line by line, and a private key has many.
        parts = {part.strip() for _, value in self._named for part in value.split("\n")}
        parts |= {json.dumps(part, ensure_ascii=False)[1:-1] for part in parts}
        self._values = sorted((one for one in parts if len(one) >= _SHORTEST), key=len)[::-1]

    def for_job(self, conf: Mapping[str, str], arguments: Sequence[str]) -> "Redactor":
        joined = [(name, value) for name, _, value in (one.partition("=") for one in arguments)]
        return Redactor([*self._named, *conf.items(), *joined, *filter(_flag, pairwise(arguments))])

    def text(self, text: str) -> str:
        """For logs, code and errors: also hides whatever follows a secret's name."""
        text = without_passwords(self._known(text))
        for pattern in _PATTERNS:
            text = pattern.sub(_hide, text)
        return text

    def knows(self, text: str) -> bool:
        return any(value in text for value in self._values)

    def data(self, value: Any) -> Any:
        """For results, where a column named `token` is a user's data: hides known values only."""
        match value:
            case str():
                return self._known(value)
            case list():
                return [self.data(item) for item in value]
            case dict():
                return {self._known(key): self.data(item) for key, item in value.items()}
        return value

    def conf(self, conf: Mapping[str, str]) -> dict[str, str]:
        return {k: REDACTED if SECRET_NAME.search(k) else self.text(v) for k, v in conf.items()}

    def arguments(self, arguments: Sequence[str]) -> list[str]:
        return [
            REDACTED if _flag(pair) and SECRET_NAME.search(pair[0]) else self.text(pair[1])
            for pair in pairwise(["", *arguments])
        ]

    def _known(self, text: str) -> str:
        for value in self._values:
            text = text.replace(value, REDACTED)
        return text


def _flag(pair: tuple[str, str]) -> bool:
    """Whether two arguments are a flag and its value."""
    return pair[0].startswith("-") and "=" not in pair[0] and not pair[1].startswith("--")


def _hide(match: re.Match[str]) -> str:
    value = match[0][len(match[1]) :]
    if REDACTED.startswith(value):
        return match[0]
    quote = value[0] if value[0] in "\"'" else ""
    return f"{match[1]}{quote}{REDACTED}{quote}"
