"""What sizes, threads, options and stages cost."""

from __future__ import annotations

import os
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

import ivboc
from score import bitmaps_in
from timing import RUNS, Command, fastest, figure, output, peak_megabytes, table

OPTIONS = (
    "--colors 8",
    "--background remove",
    "--layout cutout",
    "--strokes always",
    "--levels 3",
    "--masks",
    *(f"--format {name}" for name in ("pdf", "eps", "dxf", "png")),
)
# The bounds of three masks, as shares of the picture's sides.
MASKS = (0.1, 0.1, 0.5, 0.5), (0.45, 0.3, 0.9, 0.7), (0.2, 0.6, 0.6, 0.95)

Sets = dict[str, list[Path]]


def tracing(livboc: Path, bitmap: Path, *options: str | Path) -> Command:
    return livboc, bitmap, "-o", "/dev/null", *options


def sizes(livboc: Path, folder: Path) -> None:
    def row(bitmap: Path) -> list[str]:
        count, command = np.prod(Image.open(bitmap).size) / 1e6, tracing(livboc, bitmap)
        (ms,), mb = fastest(command), peak_megabytes(command)
        return [figure(value) for value in (count, ms, ms / count, mb, mb / count)]

    head = "Megapixels", "`ms`", "ns a pixel", "`mb`", "Bytes a pixel"
    table("Sizes", head, map(row, bitmaps_in(folder)))


def threads(livboc: Path, sets: Sets) -> None:
    """Two runs side by side share nothing but the machine, so they show what that can give."""

    def twice(command: Command) -> None:
        with ThreadPoolExecutor() as pool:
            list(pool.map(output, [command] * 2))

    def times(bitmap: Path) -> list[float]:
        one, two = (tracing(livboc, bitmap, "--threads", count) for count in "12")
        return fastest(one, two, partial(twice, one))

    def row(name: str) -> list[str]:
        one, two, pair = np.sum([times(bitmap) for bitmap in sets[name]], axis=0)
        # Amdahl's law, where the parallel part takes as long as half of such a pair.
        serial = (two - pair / 2) / (one - pair / 2)
        return [name, f"{one / two:.2f}", f"{2 * one / pair:.2f}", f"{serial:.0%}"]

    if len(os.sched_getaffinity(0)) > 1:
        table("Threads", ["Set", "Two threads", "Two processes", "Serial share"], map(row, sets))


def options(livboc: Path, sets: Sets, scratch: Path) -> None:
    def times(bitmap: Path) -> list[float]:
        masks, size = scratch / "masks", Image.open(bitmap).size
        masks.mkdir(exist_ok=True)
        for index, bounds in enumerate(MASKS):
            mask = Image.new("L", size)
            ImageDraw.Draw(mask).ellipse(list(np.multiply(bounds, size * 2)), fill=255)
            mask.save(masks / f"{index}.png")
        words = (
            [option, str(masks)] if option == "--masks" else option.split() for option in OPTIONS
        )
        return fastest(tracing(livboc, bitmap), *(tracing(livboc, bitmap, *own) for own in words))

    sums = np.array([np.sum([times(bitmap) for bitmap in own], axis=0) for own in sets.values()])
    ratios = zip(OPTIONS, (sums[:, 1:] / sums[:, :1]).T, strict=True)
    rows = ([f"`{option}`", *(f"{ratio:.2f}" for ratio in own)] for option, own in ratios)
    table("Options", ["Time over that of the defaults", *sets], rows)


def paper(livboc: Path, bitmaps: list[Path]) -> None:
    def row(bitmap: Path) -> list[str]:
        (ms,) = fastest(tracing(livboc, bitmap, "--preset", "paper", "--max-paths", "46"))
        return [bitmap.name, figure(ms)]

    table("The published method, with 46 paths", ["Picture", "`ms`"], map(row, bitmaps))


def _stage_times(path: Path) -> dict[str, float]:
    """On one thread, which leaves this one a core to hear of each stage in time."""
    marks = [("decoding", time.perf_counter())]

    def mark(stage: str, _: float = 0) -> None:
        marks.append((stage, time.perf_counter()))

    scene = ivboc.vectorize(path, threads=1, progress=mark)
    mark("writing")
    bytes(scene)
    mark("")
    times: dict[str, float] = defaultdict(float)
    for (stage, start), (_, end) in pairwise(marks):
        times[stage] += 1000 * (end - start)
    del times["done"]
    return times


def stages(sets: Sets) -> None:
    """The floor of a stage is one pass over the pixels, which a copy of them stands for."""
    spent: dict[str, dict[str, float]] = defaultdict(lambda: dict.fromkeys(sets, 0.0))
    floors = dict.fromkeys(sets, 0.0)
    for name, bitmaps in sets.items():
        for bitmap in bitmaps:
            runs = [_stage_times(bitmap) for _ in range(RUNS // 2)]
            for stage in runs[0]:
                spent[stage][name] += min(run[stage] for run in runs) / len(bitmaps)
            pixels = np.array(Image.open(bitmap).convert("RGBA"))
            floors[name] += fastest(partial(np.copyto, pixels.copy(), pixels))[0] / len(bitmaps)

    def rows() -> Iterator[list[str]]:
        yield ["One pass over the pixels", *(f"{floor:.2g}" for floor in floors.values())]
        for stage, times in spent.items():
            cells = (f"{figure(ms)} ({figure(ms / floors[name])})" for name, ms in times.items())
            yield [stage.capitalize(), *cells]

    table("Stages", ["ms on one thread (passes)", *sets], rows())
