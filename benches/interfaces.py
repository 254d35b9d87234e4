"""The same work through the command, C, Python and the Inkscape extension."""

from __future__ import annotations

import os
import subprocess
import time
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

import ivboc
from corpus import on_white
from costs import tracing
from peers import page_of
from timing import RUNS, Command, fastest, figure, output, table

HERE = Path(__file__).parent
# The sides of the grid of 5000 dots, and their distance in px.
DOTS = 100, 50
PITCH = 14


def blank(folder: Path) -> Path:
    """Tracing it is next to no work, so its time is what a call adds."""
    Image.new("RGB", (8, 8), "white").save(folder / "blank.png")
    return folder / "blank.png"


def dots(folder: Path) -> Path:
    """Each has a colour of its own, and so becomes a path."""
    colours = np.random.default_rng(0).integers(0, 200, (*DOTS, 3))
    shapes = (
        f'<circle cx="{x}.5" cy="{y}.5" r=".35" fill="#{bytes(list(colours[x, y])).hex()}"/>'
        for x, y in np.ndindex(DOTS)
    )
    svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {} {}">{}</svg>'
    picture = on_white(svg.format(*DOTS, "".join(shapes)), PITCH * DOTS[0], PITCH * DOTS[1], 2)
    picture.save(folder / "dots.png")
    return folder / "dots.png"


def extension(folder: Path, bitmap: Path, page: Path) -> tuple[float, float]:
    """Milliseconds of an empty extension, and what this one takes beyond that and its tracing."""
    page.write_text(page_of(bitmap))
    environment = os.environ | {"PYTHONPATH": "/usr/share/inkscape/extensions"}

    def untraced(*words: str | Path) -> float:
        command: Command = "/usr/bin/python3", HERE / "extension.py", *words, "--id=bitmap", page
        start = time.perf_counter()
        done = subprocess.run(command, env=environment, capture_output=True, check=True)
        return 1000 * (time.perf_counter() - start) - float(done.stderr or 0)

    settings = "--time-limit=600", "--keep-original=false"
    empty, own = np.min([[untraced("-"), untraced(folder, *settings)] for _ in range(RUNS)], axis=0)
    return empty, own - empty


def report(prefix: Path, extension_folder: Path, bitmaps: dict[str, Path], scratch: Path) -> None:
    call, library = scratch / "call", prefix / "lib"
    flags = f"-I{prefix}/include", f"-L{library}", f"-Wl,-rpath,{library}", "-livboc"
    output(["cc", "-O2", HERE / "call.c", "-o", call, *flags])

    def svg_of(picture: ivboc.Picture) -> str:
        return ivboc.vectorize(picture).svg

    def row(name: str, bitmap: Path) -> list[str]:
        image = Image.open(bitmap).copy()
        command, python = fastest(tracing(prefix / "bin/livboc", bitmap), partial(svg_of, bitmap))
        from_c = float(output([call, bitmap, str(RUNS)]))
        sources = bitmap, image, np.asarray(image)
        handing = fastest(*(partial(ivboc.Bitmap, source) for source in sources))
        paths = sum(len(layer.paths) for layer in ivboc.vectorize(bitmap).layers)
        added = extension(extension_folder, bitmap, scratch / "page.svg")
        return [name, str(paths), *map(figure, [command, from_c, python, *handing, *added])]

    head = ["Picture", "`paths`", "Command", "C", "Python", "Python takes in: a file", "an image"]
    head += ["an array", "An empty extension", "The extension adds"]
    bitmaps = {"Blank, 8 px": blank(scratch), **bitmaps, "5000 dots": dots(scratch)}
    table("Interfaces, in ms", head, (row(name, bitmap) for name, bitmap in bitmaps.items()))
