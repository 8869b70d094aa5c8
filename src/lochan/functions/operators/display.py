"""How Spark names the result of an operator."""

from collections.abc import Sequence

from lochan.functions.registry import Display


def infix(symbol: str | None = None) -> Display:
    def display(name: str, operands: Sequence[str]) -> str:
        lead = f"{name} " if len(operands) == 1 else ""
        return f"({lead}{f' {symbol or name} '.join(operands)})"

    return display


def pattern(text: str) -> Display:
    def display(name: str, operands: Sequence[str]) -> str:
        return text.format(", ".join(operands))

    return display
