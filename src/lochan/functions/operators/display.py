"""How Spark names the result of an operator."""

from collections.abc import Sequence

from lochan.functions.registry import Display


def infix(symbol: str | None = None) -> Display:
    return lambda name, operands: f"({f' {symbol or name} '.join(operands)})"


def pattern(text: str) -> Display:
    def display(name: str, operands: Sequence[str]) -> str:
        return text.format(", ".join(operands))

    return display
