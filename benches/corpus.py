"""`corpus.py FOLDER` builds the benchmark's pictures. docs/benchmarks.md credits their packages."""

from __future__ import annotations

import hashlib
import io
import json
import subprocess
import sys
import tarfile
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import resvg_py
import skimage.data
from lxml import etree
from PIL import Image

from score import complexity, render

NPM = "https://registry.npmjs.org"
DEBIAN = "https://deb.debian.org/debian/pool/main"
# The address and the SHA-256 of each package.
PACKAGES = {
    "twemoji": (
        f"{NPM}/@twemoji/svg/-/svg-15.0.0.tgz",
        "1d2907557a422c7c4e3feca50ef915c39da1db3d76b4a4d7e73fb59bce4403c3",
    ),
    "bootstrap": (
        f"{NPM}/bootstrap-icons/-/bootstrap-icons-1.13.2.tgz",
        "7b5960145e1ab14a49a117f96a9e5a54a94fdf07f21e302d9e4f88d73dd19f9c",
    ),
    "lucide": (
        f"{NPM}/lucide-static/-/lucide-static-1.99.0.tgz",
        "f6b4540fb84a7bf9e34d70437ff6735ebc9795751aea8ddaba4a197ccf4d797c",
    ),
    "noto": (
        f"{NPM}/@iconify-json/noto/-/noto-1.2.10.tgz",
        "f7eb2c3ffc0db97804fb4b2baec735fa8a070e68c9c198911f0177627b7632e0",
    ),
    "openclipart": (
        f"{DEBIAN}/o/openclipart/openclipart-svg_0.18+dfsg-19_all.deb",
        "989712d90d57dfa3230049f553bb43b76c30ee4d4b8c5f6e106e33f7db5cbdc5",
    ),
}
PHOTOGRAPHS = "astronaut.png", "chelsea.png", "coffee.png", "rocket.jpg"
SETS = (
    "Flat icons",
    "Black icons",
    "Line icons",
    "Gradient icons",
    "Icons after JPEG",
    "Clip art",
    "Large clip art",
    "Photographs",
)
COUNT = 12
# Clip art has this many nodes, which leaves out single symbols and traced photographs.
CLIP_ART_NODES = range(200, 3000)
MEGAPIXELS = 1, 10, 100

Drawing = tuple[str, str]
"""A name, and an SVG document."""


def files_of(package: str) -> dict[str, bytes]:
    address, checksum = PACKAGES[package]
    with urllib.request.urlopen(address) as response:
        data = response.read()
    if hashlib.sha256(data).hexdigest() != checksum:
        raise SystemExit(f"{address} is not the pinned package")
    if address.endswith(".deb"):
        data = subprocess.check_output(["dpkg-deb", "--fsys-tarfile", "-"], input=data)
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        opened = ((entry.name, archive.extractfile(entry)) for entry in archive if entry.isfile())
        return {name: file.read() for name, file in opened if file}


def drawings(package: str, wanted: Callable[[str], bool] = lambda _: True) -> Iterator[Drawing]:
    """In the order of the hashes of their names, so that nobody has picked them."""
    files = files_of(package)
    if package == "noto":
        frame = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 128 128">{}</svg>'
        icons = json.loads(files["package/icons.json"])["icons"].items()
        files = {f"{name}.svg": frame.format(icon["body"]).encode() for name, icon in icons}
    sources = {Path(name).stem: data for name, data in files.items() if name.endswith(".svg")}
    for name in sorted(sources, key=lambda name: hashlib.sha256(name.encode()).digest()):
        # One that is not plain geometry, or not well formed, is passed over.
        with suppress(ValueError, etree.XMLSyntaxError):
            svg = etree.tostring(etree.fromstring(sources[name]), encoding="unicode")
            if "<text" not in svg and complexity(svg)["paths"] and wanted(svg):
                yield name, svg


def sized(svg: str, side: int) -> tuple[str, int, int]:
    """The drawing on a page of whole pixels, whose longer side is `side`."""
    png = resvg_py.svg_to_bytes(svg_string=svg, dpi=96.0, skip_system_fonts=True)
    own = Image.open(io.BytesIO(bytes(png))).size
    width, height = (round(length * side / max(own)) for length in own)
    root = etree.fromstring(svg)
    box = root.get("viewBox", f"0 0 {own[0]} {own[1]}")
    root.attrib.update({"viewBox": box, "width": str(width), "height": str(height)})
    return etree.tostring(root, encoding="unicode"), width, height


def on_white(svg: str, width: int, height: int, samples: int) -> Image.Image:
    """Not every peer knows transparency."""
    drawn = render(svg, samples * width, samples * height)
    page = Image.new("RGB", drawn.size, "white")
    page.paste(drawn, mask=drawn)
    return page.reduce(samples)


def add_set(folder: Path, source: Iterator[Drawing], *sides: int, kind: str = "png") -> None:
    folder.mkdir(parents=True)
    for index, (name, svg) in enumerate(islice(source, COUNT)):
        truth, width, height = sized(svg, sides[index % len(sides)])
        on_white(truth, width, height, 4).save(folder / f"{name}.{kind}", quality=60)
        (folder / f"{name}.truth.svg").write_text(truth)


def build(root: Path) -> None:
    """One folder for each set in `root`/sets, and one picture at three sizes in `root`/sizes."""
    sets = root / "sets"
    emoji = drawings("twemoji")
    clip_art = drawings("openclipart", lambda svg: complexity(svg)["nodes"] in CLIP_ART_NODES)
    add_set(sets / "Flat icons", emoji, 128, 256, 400)
    add_set(sets / "Black icons", drawings("bootstrap"), 128, 256)
    add_set(sets / "Line icons", drawings("lucide"), 128, 256)
    add_set(sets / "Gradient icons", drawings("noto", lambda svg: "Gradient" in svg), 400)
    add_set(sets / "Icons after JPEG", emoji, 256, kind="jpg")
    add_set(sets / "Clip art", clip_art, 512)

    for folder in sets / "Photographs", sets / "Large clip art", root / "sizes":
        folder.mkdir()
    for name in PHOTOGRAPHS:
        (sets / "Photographs" / name).write_bytes(Path(skimage.data.data_dir, name).read_bytes())
    large = list(islice(clip_art, 2))
    for name, svg in large:
        on_white(*sized(svg, 4000), 1).save(sets / "Large clip art" / f"{name}.png")
    _, width, height = sized(large[0][1], 4000)
    for count in MEGAPIXELS:
        side = round(4000 * (count * 1e6 / (width * height)) ** 0.5)
        on_white(*sized(large[0][1], side), 1).save(root / "sizes" / f"{count:03}.png")


if __name__ == "__main__":
    build(Path(sys.argv[1]))
