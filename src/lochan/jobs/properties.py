"""Spark's settings files, which are in Java's properties format."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from lochan.core.errors import AnalysisError

_ENTRY = re.compile(r"((?:\\.|[^\\=:\s])*)\s*[=:]?\s*(.*)", re.DOTALL)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}


def read_properties(path: Path) -> dict[str, str]:
    try:
        lines = iter(path.read_text(encoding="utf-8-sig").split("\n"))
    except (OSError, UnicodeError) as error:
        raise AnalysisError("INVALID_PROPERTIES_FILE", f"Cannot read {path}: {error}") from None
    properties = {}
    for line in map(str.lstrip, lines):
        if line[:1] in ("", "#", "!"):
            continue
        while (len(line) - len(line.rstrip("\\"))) % 2:  # an unescaped backslash continues it
            line = line[:-1] + next(lines, "").lstrip()
        if entry := _ENTRY.fullmatch(line):
            properties[_unescape(entry[1])] = _unescape(entry[2].rstrip())
    return properties


def _unescape(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else _CONTROLS.get(code, code)

    # Two escapes in a row may be the halves of one character.
    return (
        _ESCAPE.sub(character, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    )


def write_properties(path: Path, properties: Mapping[str, str]) -> None:
    """Only its owner can read the file, so it may hold secrets."""
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        file.writelines(f"{_escape(key)}={_escape(value)}\n" for key, value in properties.items())


def _escape(text: str) -> str:
    def units(character: re.Match[str]) -> str:
        codes = character[0].encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
        return "".join(f"\\u{code}" for code in codes)

    return re.sub(r"[^\w./,*@-]", units, text, flags=re.ASCII)
