"""The benchmark's two pictures."""

from __future__ import annotations

from pathlib import Path

import matplotlib.pyplot as plt
from PIL import Image

from fidelity import DEFAULTS, Results, drawing_of
from score import ZOOM, over, pixels, render

# Colours and markers. They differ in lightness and form too.
STYLES = {
    "LIVBOC fast": ("#6baed6", "o"),
    DEFAULTS: ("#2171b5", "o"),
    "LIVBOC best": ("#08306b", "o"),
    "VTracer": ("#e6550d", "s"),
    "Trace Bitmap": ("#31a354", "^"),
    "potrace": ("#636363", "D"),
}
# The side of a detail, in px of its bitmap.
DETAIL = 72


def trade_offs(results: Results, out: Path) -> None:
    """Fidelity against time and against nodes, with a column for each set."""
    page, rows = plt.subplots(
        2,
        len(results),
        figsize=(2 * len(results), 5),
        sharey=True,
        squeeze=False,
        layout="constrained",
    )
    marks = {}
    for axes, (column, label) in zip(rows, [("ms", "ms"), ("nodes", "nodes")], strict=True):
        for axis, (name, tracers) in zip(axes, results.items(), strict=True):
            for tracer, row in tracers.items():
                colour, marker = STYLES.get(tracer, ("black", "*"))
                fidelity = row.get("zoom", row["psnr"])
                marks[tracer] = axis.scatter(row[column], fidelity, c=colour, marker=marker)
            axis.set(xscale="log", xlabel=label, title=name if column == "ms" else "")
            values = [row[column] for row in tracers.values()]
            axis.set_xlim(min(values) / 3, max(values) * 3)
            axis.tick_params(which="minor", labelbottom=False)
            axis.grid(alpha=0.3)
        axes[0].set_ylabel("dB")
    page.legend(marks.values(), marks, loc="outside lower center", ncols=len(marks))
    page.savefig(out, dpi=90)


def zoom(bitmaps: list[Path], kept: Path, out: Path) -> None:
    """The middle of each bitmap and of its drawings, magnified."""
    tracers = DEFAULTS, "VTracer", "Trace Bitmap"
    page, rows = plt.subplots(
        len(bitmaps), 4, figsize=(10, 2.6 * len(bitmaps)), squeeze=False, layout="constrained"
    )
    for axes, bitmap in zip(rows, bitmaps, strict=True):
        source = Image.open(bitmap)
        size = ZOOM * source.width, ZOOM * source.height
        views = {"Bitmap": source.resize(size, Image.Resampling.NEAREST)} | {
            tracer: render(drawing_of(kept, tracer, bitmap).read_text(), *size)
            for tracer in tracers
        }
        left, top = ((side - ZOOM * DETAIL) // 2 for side in size)
        box = left, top, left + ZOOM * DETAIL, top + ZOOM * DETAIL
        for axis, (name, view) in zip(axes, views.items(), strict=True):
            axis.imshow(over(pixels(view.crop(box)), 1))
            axis.set(xticks=[], yticks=[], title=name if bitmap == bitmaps[0] else "")
        axes[0].set_ylabel(bitmap.parent.name)
    page.savefig(out, dpi=100)
