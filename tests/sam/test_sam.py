"""The extra `sam` with real weights, as `make test-sam` installs it."""

import sys
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import snapshot_download
from PIL import Image, ImageDraw

import ivboc
from ivboc.sam import Segmenter
from packages import examples, run

SIZE = 1200, 800
# The box of each thing. A grid of 2 x 2 prompts meets only the first two.
BALL, BOX, COIN = (120, 380, 480, 740), (760, 440, 1060, 720), (560, 60, 680, 180)


def drawn(*things: tuple[int, int, int, int], mode: str = "RGB") -> Image.Image:
    image = Image.new(mode, SIZE, "#d8ecf4" if mode == "RGB" else 0)
    draw = ImageDraw.Draw(image)
    for thing in things:
        color = {BALL: "#e63c28", BOX: "#1e50c8", COIN: "#207830"}[thing]
        shape = draw.rectangle if thing == BOX else draw.ellipse
        shape(thing, fill=color if mode == "RGB" else 1)
    return image


def found(masks: dict[str, np.ndarray], *things: tuple[int, int, int, int]) -> bool:
    """Whether the masks are these things, in this order."""
    wanted = [np.asarray(drawn(thing, mode="1")) for thing in things]
    pairs = zip(masks.values(), wanted, strict=True)
    return all((mask & true).sum() > 0.95 * (mask | true).sum() for mask, true in pairs)


@pytest.fixture(scope="module")
def segmenter() -> Segmenter:
    """From a folder. The manual's example loads it by name."""
    patterns = ["*.json", "*.safetensors"]
    return Segmenter(Path(snapshot_download("facebook/sam2.1-hiera-tiny", allow_patterns=patterns)))


def test_prompts_where_error_remains_find_what_the_grid_missed(segmenter: Segmenter) -> None:
    picture = drawn(BALL, BOX, COIN)
    assert found(segmenter.masks(picture, grid=2, rounds=0), BALL, BOX)
    masks = segmenter.masks(picture, grid=2, rounds=1)
    assert found(masks, BALL, BOX, COIN)
    layers = ivboc.vectorize(picture, masks=masks).layers
    colors = {layer.name: [path.fill.stops[0].hex for path in layer.paths] for layer in layers}
    assert colors == {
        "Background": ["#d8ecf4"],
        "Object 1": ["#e63c28"],
        "Object 2": ["#1e50c8"],
        "Object 3": ["#207830"],
    }


def test_the_manuals_example(tmp_path: Path) -> None:
    drawn(BALL, BOX).save(tmp_path / "photo.jpg", quality=95)
    run(tmp_path, sys.executable, "-c", examples("objects.md", "python")[-1])
    svg = (tmp_path / "photo.svg").read_text()
    assert [f'label="Object {number}"' in svg for number in (1, 2, 3)] == [True, True, False]


def test_bad_input_is_refused(segmenter: Segmenter, tmp_path: Path) -> None:
    with pytest.raises(ValueError, match="grid must be 1 or more"):
        segmenter.masks(drawn(), grid=0)
    with pytest.raises(FileNotFoundError):
        segmenter.masks(tmp_path / "gone.png")
