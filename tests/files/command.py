"""Runs the command on files, and compares pictures."""

import io
import os
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).parents[2]
BUILT = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release"
LIVBOC = os.environ.get("LIVBOC", BUILT / "livboc")


def livboc(*words: str | Path) -> subprocess.CompletedProcess[bytes]:
    result = subprocess.run([LIVBOC, *words], capture_output=True, check=False)
    assert result.returncode == 0, result.stderr.decode()
    return result


def drawn(picture: Path, *words: str) -> Image.Image:
    return Image.open(io.BytesIO(livboc(picture, "-o", "-", "--format=png", *words).stdout))


def errors(one: Image.Image, other: Image.Image) -> np.ndarray:
    """In levels, for each premultiplied channel of each pixel."""
    assert one.size == other.size
    first, second = (
        np.asarray(image.convert("RGBA").convert("RGBa"), float) for image in (one, other)
    )
    return np.abs(first - second)
