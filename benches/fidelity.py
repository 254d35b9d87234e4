"""Fidelity, size, time and memory of each tracer on each set."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from peers import VTRACER, is_black_on_white, potrace, trace_bitmap
from score import Row, bitmaps_in, judge, summarize
from timing import Command, fastest, figure, peak_megabytes, table

DEFAULTS = "LIVBOC"
PRESETS = {"LIVBOC fast": ["--preset", "fast"], DEFAULTS: [], "LIVBOC best": ["--preset", "best"]}
COLUMNS = "psnr", "zoom", "paths", "nodes", "artist", "kb", "ms", "mb"
FORMATS = {"psnr": ".1f", "zoom": ".1f", "artist": ".2f", "ssim": ".4f", "l2": ".5f"}
HIGHER_IS_BETTER = "psnr", "zoom"

Results = dict[str, dict[str, Row]]
"""By set, and then by tracer."""


def drawing_of(kept: Path, tracer: str, bitmap: Path) -> Path:
    return kept / tracer / bitmap.parent.name / f"{bitmap.stem}.svg"


def measure(
    livboc: dict[str, Command], debian_13: Path, folder: Path, kept: Path
) -> dict[str, Row]:
    """Means over the bitmaps in `folder`. The drawings stay in `kept`."""
    bitmaps = bitmaps_in(folder)
    tracers = [*livboc, "VTracer", "Trace Bitmap"]
    tracers += ["potrace"] * all(map(is_black_on_white, bitmaps))
    rows: dict[str, list[Row]] = {tracer: [] for tracer in tracers}
    for bitmap in bitmaps:
        outs = {tracer: drawing_of(kept, tracer, bitmap) for tracer in tracers}
        for out in outs.values():
            out.parent.mkdir(parents=True, exist_ok=True)
        commands: dict[str, Command] = {
            name: (*words, bitmap, "-o", outs[name]) for name, words in livboc.items()
        }
        commands["VTracer"] = VTRACER, bitmap, outs["VTracer"]
        if "potrace" in tracers:
            commands["potrace"] = potrace(bitmap, outs["potrace"])
        times = dict(zip(commands, fastest(*commands.values()), strict=True))
        costs = {name: {"ms": times[name], "mb": peak_megabytes(commands[name])} for name in times}
        costs["Trace Bitmap"] = {"ms": trace_bitmap(debian_13, bitmap, outs["Trace Bitmap"])}
        for tracer in tracers:
            rows[tracer].append(judge(bitmap, outs[tracer].read_text()) | costs[tracer])
    return {tracer: summarize(own) for tracer, own in rows.items()}


def cell(row: Row, column: str) -> str:
    if column not in row:
        return ""
    return format(row[column], FORMATS[column]) if column in FORMATS else figure(row[column])


def wins(results: Results) -> Iterator[list[str]]:
    for name, rows in results.items():
        for peer, row in rows.items():
            own = rows[DEFAULTS]
            ahead = [
                f"`{column}` {cell(row, column)} ({cell(own, column)})"
                for column in COLUMNS
                if column in row
                and cell(row, column) != cell(own, column)
                and (row[column] > own[column]) == (column in HIGHER_IS_BETTER)
            ]
            if ahead and not peer.startswith(DEFAULTS):
                yield [name, peer, ", ".join(ahead)]


def report(results: Results) -> None:
    columns = *COLUMNS, "ssim", "l2"
    rows = (
        [name if index == 0 else "", tracer, *(cell(row, column) for column in columns)]
        for name, tracers in results.items()
        for index, (tracer, row) in enumerate(tracers.items())
    )
    table("Tracers", ["Set", "Tracer", *(f"`{column}`" for column in columns)], rows)
    table("Where a peer wins", ["Set", "Peer", "Its figure (that of the defaults)"], wins(results))
