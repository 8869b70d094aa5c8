"""Draws docs/performance.svg from the tables in docs/performance.md.

uv run --with matplotlib python -m benchmarks.chart
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

PAGE = Path(__file__).parents[1] / "docs/performance.md"
CHART = PAGE.with_suffix(".svg")
_PEERS = ("Spark", "Sail", "deltalake", "hudi")  # bare DuckDB is a floor: it reads no table
_TICKS = (0.5, 1, 2, 5, 10, 20, 50)


class Bar(NamedTuple):
    section: str
    work: str
    ratio: float
    peer: str

    @property
    def label(self) -> str:
        return f"{self.ratio:g}x {self.peer}"


def bars(page: str) -> Iterator[Bar]:
    """One for each row that has a ratio, against the fastest peer in that row."""
    section, header = "", list[str]()
    for line in page.replace("`", "").splitlines():
        if line.startswith("## "):
            section = line[3:]
        cells = [cell.strip() for cell in line.strip("|").split("|")]
        if not line.startswith("|"):
            header = []
        elif not header:
            header = cells
        elif ratios := [
            (float(ratio[1]), peer)
            for peer, cell in zip(header, cells, strict=True)
            if peer in _PEERS and (ratio := re.search(r"\(([\d.]+)x\)", cell))
        ]:
            yield Bar(section, cells[0], *min(ratios))


def main() -> None:
    import matplotlib.pyplot as plt

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9})
    rows = list(bars(PAGE.read_text()))
    _, axes = plt.subplots(figsize=(9, 0.2 * len(rows) + 1), layout="constrained")
    colours = ["#c0392b" if r.ratio < 1 else "#95a5a6" if r.ratio < 2 else "#1f77b4" for r in rows]
    drawn = axes.barh(range(len(rows)), [row.ratio - 1 for row in rows], left=1, color=colours)
    axes.bar_label(drawn, [row.label for row in rows], padding=3)
    axes.set(xscale="log", xlim=(0.08, 150), ylim=(len(rows), -1))
    axes.set_title("The fastest peer's time, divided by Lochan's")
    axes.set_xticks(_TICKS, [f"{tick:g}x" for tick in _TICKS])
    axes.set_yticks(range(len(rows)), [f"{row.section}: {row.work}" for row in rows])
    axes.minorticks_off()
    axes.axvline(2, color="black", linestyle=":", linewidth=0.8)
    plt.savefig(CHART, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
