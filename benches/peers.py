"""The tracers that are compared, and how each is run."""

from __future__ import annotations

import base64
import shutil
import sys
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from tempfile import TemporaryDirectory

from PIL import Image

from score import over, pixels
from timing import Command, milliseconds

VTRACER = Path(sys.prefix, "bin/vtracer")
# Scans, then: no blur, stacked, with the background, and the dialog's settings for outlines.
TRACE_BITMAP = "object-trace:{},false,true,false,2,1.0,0.2"
COLOUR_SCANS = 8
PAGE = """<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
width="{1}" height="{2}"><image id="bitmap" width="{1}" height="{2}" xlink:href="{0}"/></svg>"""


def is_black_on_white(bitmap: Path) -> bool:
    """Grey, and mostly at one end of the scale."""
    levels = over(pixels(Image.open(bitmap)), 1)
    is_grey = (levels == levels[..., :1]).all()
    return bool(is_grey and (abs(levels - 0.5) > 0.49).mean() > 0.8)


def potrace(bitmap: Path, out: Path) -> Command:
    """It reads no PNG, and converting the picture is not counted against it."""
    Image.open(bitmap).convert("L").save(out.with_suffix(".pgm"))
    return "potrace", "--svg", out.with_suffix(".pgm"), "--output", out


def trace_bitmap(debian_13: Path, bitmap: Path, out: Path) -> float:
    """Inkscape 1.4, from a folder with that system. Only the tracing counts in the milliseconds."""
    scans = 2 if is_black_on_white(bitmap) else COLOUR_SCANS
    with TemporaryDirectory() as folder:
        page, traced = Path(folder, "page.svg"), Path(folder, "traced.svg")
        page.write_text(page_of(bitmap))
        command: Command = (
            *("bwrap", "--bind", debian_13, "/", "--dev", "/dev", "--proc", "/proc"),
            *("--tmpfs", "/tmp", "--bind", folder, folder, "--unshare-net", "--unshare-pid"),
            *("--die-with-parent", "--clearenv", "/usr/bin/env", f"HOME={folder}", "PATH=/usr/bin"),
            # It cannot trace without a window.
            *("LC_ALL=C.UTF-8", "xvfb-run", "-a", "inkscape", "--batch-process", "--shell", page),
        )
        with Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, text=True) as shell:
            _await_prompt(shell)
            _do(shell, "select-by-id:bitmap")
            taken = milliseconds(lambda: _do(shell, TRACE_BITMAP.format(scans)))
            _do(shell, "select-clear;select-by-id:bitmap;delete;export-plain-svg")
            _do(shell, f"export-filename:{traced};export-do")
        if "<path" not in traced.read_text():
            raise SystemExit(f"Inkscape did not trace {bitmap}")
        shutil.move(traced, out)
    return taken


def page_of(bitmap: Path) -> str:
    """A document that embeds it under the id "bitmap"."""
    image, data = Image.open(bitmap), base64.b64encode(bitmap.read_bytes()).decode()
    return PAGE.format(f"data:{image.get_format_mimetype()};base64,{data}", *image.size)


def _do(shell: Popen[str], actions: str) -> None:
    print(actions, file=shell.stdin, flush=True)
    _await_prompt(shell)


def _await_prompt(shell: Popen[str]) -> None:
    heard = "\n"
    while not heard.endswith("\n> "):
        letter = shell.stdout and shell.stdout.read(1)
        if not letter:
            raise SystemExit("Inkscape has ended")
        heard += letter
