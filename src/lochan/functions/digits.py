"""The digits of other scripts, which Java reads in integers and decimals, up to U+FFFF."""

_ZEROS = (
    *(0x660, 0x6F0, 0x7C0, *range(0x966, 0xDE7, 0x80), 0xE50, 0xED0, 0xF20, 0x1040, 0x1090, 0x17E0),
    *(0x1810, 0x1946, 0x19D0, 0x1A80, 0x1A90, 0x1B50, 0x1BB0, 0x1C40, 0x1C50, 0xA620, 0xA8D0),
    *(0xA900, 0xA9D0, 0xA9F0, 0xAA50, 0xABF0, 0xFF10),
)
_FOREIGN = "".join(chr(zero + value) for zero in _ZEROS for value in range(10))
_PLAIN = "0123456789" * len(_ZEROS)

DIGIT = f"[0-9{''.join(f'{chr(zero)}-{chr(zero + 9)}' for zero in _ZEROS)}]"
TO_ASCII = str.maketrans(_FOREIGN, _PLAIN)


def in_ascii(text: str) -> str:
    """SQL for the text with each of them as its ASCII digit."""
    translated = f"translate({text}, '{_FOREIGN}', '{_PLAIN}')"
    return f"CASE WHEN strlen({text}) = length({text}) THEN {text} ELSE {translated} END"
