"""Draws the hook's time against the library's size."""

from pathlib import Path

from matplotlib.figure import Figure as Canvas

from benchmarks.workloads import Figure

LINES = ("First message", "Later message, with a transcript", "Plain chat", "Server, a message with a transcript")


def draw(figures: list[Figure], path: Path) -> None:
    canvas = Canvas(figsize=(6.4, 3.6), layout="constrained")
    axes = canvas.subplots()
    for work in LINES:
        found = [figure for figure in figures if figure.work == work]
        axes.plot([figure.skills for figure in found], [figure.value for figure in found], marker="o", label=work)
    sizes = sorted({figure.skills for figure in figures})
    axes.axhline(1, color="grey", linewidth=1, label='python -I -S -c "import json"')
    axes.set(xscale="log", xlabel="Skills installed", ylabel="Times the grey line", ylim=(0, 4))
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.legend(loc="upper left", fontsize=8)
    canvas.savefig(path, dpi=110)
