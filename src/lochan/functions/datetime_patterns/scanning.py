"""A pattern as a regular expression that splits text into fields just as Java's parser does."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from lochan.core.errors import Unsupported
from lochan.functions.datetime_patterns import names
from lochan.functions.datetime_patterns.pattern import ZONE_LETTERS, Element, Field, Section, leaves

_SIXTY = r"[0-5]\d"
_ZONE_ID = r"(?:UTC?|GMT)?[+-]\d\d:\d\d(?::\d\d)?|[a-z]\w*(?:/[\w+-]+)*"


class Step(Struct, frozen=True):
    """What Java reads at one go, and never goes back into."""

    regex: str
    starts_with_digit: bool
    is_greedy: bool  # for digits


class Scanner:
    """`values` has, for each letter, SQL over the struct `found`. It is NULL if left out.

    `checks` must not be false. The group `done` is '' or NULL unless all the text was read.
    """

    def __init__(self, elements: Sequence[Element]) -> None:
        self.groups: list[str] = []
        self.values: defaultdict[str, list[str]] = defaultdict(list)
        self.checks: list[str] = []
        _check_zone_ends(elements)
        steps = self._steps(elements)
        # With all that follows a step optional, the match never has to go back into it.
        opened = "".join(f"(?:{step.regex}" for step in steps)
        self.groups.append("done")
        self.regex = f"(?is)^{opened}(?:(\\x00)$)?{')?' * len(steps)}"
        self.is_separated = _is_separated(steps)

    def _steps(self, elements: Sequence[Element]) -> list[Step]:
        steps: list[Step] = []
        run: list[Step] = []  # a number and the numbers of fixed width that it leaves digits for
        for element in elements:
            step = self._step(element)
            is_number = isinstance(element, Field) and is_numeric(element)
            if run and is_number and not step.is_greedy:
                run.append(step)
                continue
            steps += run if is_number else _merged(run)
            leads = is_number and not (isinstance(element, Field) and element.letter == "S")
            run = [step] if leads else []
            steps += [] if leads else [step]
        return steps + _merged(run)

    def _step(self, element: Element) -> Step:
        if isinstance(element, str):
            return Step(escaped(element), element[0].isdigit(), False)
        if isinstance(element, Section):
            steps = self._steps(element.elements)
            if not _is_separated(steps):
                raise Unsupported("an optional section in which a number runs into the next")
            regex = f"(?:{''.join(step.regex for step in steps)})?"
            return Step(regex, steps[0].starts_with_digit, steps[-1].is_greedy)
        if element.letter in ZONE_LETTERS:
            return Step(self._zone(element), False, False)
        if not is_numeric(element):
            return Step(self._word(element), False, False)
        least, most = widths(element)
        return Step(self._number(element, least, most), True, least < most)

    def _group(self) -> str:
        self.groups.append(f"g{len(self.groups)}")
        return f"found.{self.groups[-1]}"

    def _number(self, field: Field, least: int, most: int) -> str:
        text, sign = self._group(), ""
        value = f"TRY_CAST({text} AS INTEGER)"
        if field.letter == "S":
            value = f"rpad(nullif({text}, ''), 9, '0')::INTEGER"
        elif field == Field("y", 2):
            value = f"2000 + {value}"
        elif field.letter == "y":
            sign = "[+-]?" if least >= 4 else "-?"
            # From four letters on, a plus sign goes with more digits, and only with them.
            plain = f"length({text}) <= {least}" if least >= 4 else "TRUE"
            self.checks.append(
                f"CASE left({text}, 1) WHEN '-' THEN {value} < 0"
                f" WHEN '+' THEN length({text}) > {least + 1} ELSE {plain} END"
            )
        if most > 9:
            self.checks.append(f"(length({text}) < 10 OR {value} IS NOT NULL)")
        self.values["M" if field.letter == "L" else field.letter].append(value)
        return f"({sign}\\d{{{least},{most}}})"

    def _word(self, field: Field) -> str:
        words = words_of(field)
        letter = "M" if field.letter == "L" else field.letter
        listed = [word.lower() for word in words]
        position = f"list_position({listed}, lower({self._group()}))"
        self.values[letter].append(position if letter == "M" else f"{position} - 1")
        return f"({'|'.join(words)})"

    def _zone(self, field: Field) -> str:
        letter, count = field.letter, field.count
        whole = self._group()
        if letter in "Vz":
            self.values[letter].append(f"nullif({whole}, '')")
            return f"({_ZONE_ID})"
        sign, hours, minutes, seconds = (self._group() for _ in range(4))
        size = " + ".join(
            f"coalesce(TRY_CAST({text} AS INTEGER), 0) * {unit}"
            for text, unit in ((hours, 3600), (minutes, 60), (seconds, 1))
        )
        signed = f"({size}) * CASE {sign} WHEN '-' THEN -1 ELSE 1 END"
        self.values["X"].append(f"CASE WHEN {whole} <> '' THEN {signed} END")
        if field == Field("O", 1):
            return r"(GMT(?:([+-])(\d\d?)(?::(\d\d)(?::(\d\d))?)?)?)"
        if letter == "O" or field == Field("Z", 4):
            return r"(GMT(?:([+-])(\d\d):(\d\d)(?::(\d\d))?)?)"
        if letter == "Z":
            letter, count = ("X", 5) if count == 5 else ("x", 2)
        colon = ":" if count in (3, 5) else ""
        zero = "Z" if letter == "X" else r"\+00" + (f"{colon}00" if count > 1 else "")
        rest = f"(?:{colon}({_SIXTY})){'?' if count == 1 else ''}"
        rest += f"(?:{colon}({_SIXTY}))?" if count >= 4 else "()"
        return rf"({zero}|([+-])(\d\d){rest})"


def is_numeric(field: Field) -> bool:
    return field.letter in "ydDHhKkmsS" or (field.letter in "ML" and field.count <= 2)


def widths(field: Field) -> tuple[int, int]:
    """The fewest and most digits of a number."""
    if field.letter == "S":
        return 1, field.count
    if field.count == 1 or (field.letter == "y" and field.count > 2):
        return field.count, 19
    return field.count, 3 if field.letter == "D" else 2


def words_of(field: Field) -> tuple[str, ...]:
    if field.letter == "a":
        return names.HALVES
    if field.letter == "G":
        return names.FULL_ERAS if field.count == 4 else names.ERAS
    return names.MONTHS if field.count == 4 else names.SHORT_MONTHS


def escaped(text: str) -> str:
    return "".join(c if c.isalnum() else f"\\x{{{ord(c):x}}}" for c in text)


def _check_zone_ends(elements: Sequence[Element]) -> None:
    """Java finds the end of a region's name by knowing every name."""
    for first, second in pairwise(leaves(elements)):
        is_apart = isinstance(second, str) and not (second[0].isalnum() or second[0] in "_/+-")
        if isinstance(first, Field) and first.letter in "Vz" and not is_apart:
            raise Unsupported("a datetime pattern in which a zone's name runs into what follows")


def _merged(run: Sequence[Step]) -> list[Step]:
    if not run:
        return []
    return [Step("".join(step.regex for step in run), True, run[0].is_greedy)]


def _is_separated(steps: Sequence[Step]) -> bool:
    return not any(
        first.is_greedy and second.starts_with_digit for first, second in pairwise(steps)
    )
