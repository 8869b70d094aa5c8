"""Partition directories as Hive names them."""

import re
from urllib.parse import unquote

DEFAULT_PARTITION = "__HIVE_DEFAULT_PARTITION__"

RESERVED = re.compile(r"""[\x00-\x1f\x7f"#%'*/:=?\\{\[\]^]""")


def escape(text: str) -> str:
    return RESERVED.sub(lambda found: f"%{ord(found[0]):02X}", text)


def directory_name(column: str, value: str | None) -> str:
    return f"{escape(column)}={escape(value) if value else DEFAULT_PARTITION}"


def parse_directory_name(name: str) -> tuple[str, str | None] | None:
    column, equals, value = name.partition("=")
    if not equals:
        return None
    # Hive escapes characters, not UTF-8 bytes.
    text = None if value == DEFAULT_PARTITION else unquote(value, "latin-1")
    return unquote(column, "latin-1"), text
