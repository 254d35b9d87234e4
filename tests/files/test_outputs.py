"""Each format, as an outside reader sees it: Ghostscript, ezdxf and Inkscape."""

import subprocess
from pathlib import Path

import ezdxf
import numpy as np
import pytest
from PIL import Image

from command import errors, livboc

DRAWING = """<svg xmlns="http://www.w3.org/2000/svg" width="120" height="90">
<linearGradient id="a" y2="1"><stop stop-color="#f20"/><stop offset=".5" stop-color="#fd0"/>
  <stop offset="1" stop-color="#094"/></linearGradient>
<radialGradient id="b"><stop stop-color="#02c"/>
  <stop offset="1" stop-color="#02c" stop-opacity=".2"/></radialGradient>
<rect x="6" y="5" width="50" height="44" fill="url(#a)"/>
<ellipse cx="88" cy="27" rx="27" ry="19" fill="url(#b)"/>
<circle cx="22" cy="70" r="14" fill="#c08" opacity=".5"/>
<path d="M50 80C70 50 90 95 112 60" fill="none" stroke="#111"
  stroke-width="5" stroke-linecap="round"/></svg>"""
DISCS = """<svg xmlns="http://www.w3.org/2000/svg" width="120" height="90">
<circle cx="45" cy="40" r="30" fill="#f00"/><circle cx="45" cy="40" r="10" fill="#00f"/>
<rect x="90" y="10" width="20" height="10" fill="#00f"/></svg>"""


def inkscape(svg: Path, *words: str) -> Path:
    subprocess.run(
        ["inkscape", svg, "-o", svg.with_suffix(".png"), *words], capture_output=True, check=True
    )
    return svg.with_suffix(".png")


def bitmap_of(drawing: str, folder: Path) -> Path:
    (folder / "in.svg").write_text(drawing)
    return inkscape(folder / "in.svg")


def on_white(path: Path) -> Image.Image:
    image = Image.open(path).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)


def assert_alike(one: Image.Image, other: Image.Image) -> None:
    differences = errors(one, other)
    assert differences.mean() < 1
    assert differences.max() < 60


@pytest.mark.parametrize("kind", ["pdf", "eps"])
def test_ghostscript_draws_every_paint_at_the_width_asked_for(tmp_path: Path, kind: str) -> None:
    picture, output = bitmap_of(DRAWING, tmp_path), tmp_path / f"out.{kind}"
    said = livboc(picture, "-o", output, "--width=2in").stderr
    assert (b"EPS has no translucency" in said) == (kind == "eps")
    # 60 dots an inch give the picture's own pixels, and each is drawn as 16 by 16.
    command = ["gs", "-q", "-dPDFSTOPONERROR", "-dEPSCrop", "-sDEVICE=png16m", "-r960"]
    result = subprocess.run(
        [*command, "-o", tmp_path / "gs.png", output], capture_output=True, check=True
    )
    assert result.stdout + result.stderr == b""
    assert_alike(Image.open(tmp_path / "gs.png").reduce(16), on_white(picture))
    assert output.read_bytes() == livboc(picture, "-o", "-", "--width=2in", "--format", kind).stdout


def test_a_png_has_any_scale_and_an_svg_any_width(tmp_path: Path) -> None:
    picture = bitmap_of(DRAWING, tmp_path)
    livboc(picture, "-o", tmp_path / "large.png", "--scale=2.5")
    livboc(picture, "-o", tmp_path / "wide.svg", "--width=79.375mm")
    large, wide = Image.open(tmp_path / "large.png"), Image.open(inkscape(tmp_path / "wide.svg"))
    assert large.size == wide.size == (300, 225)
    # The two renderers' outlines of a curved stroke lie up to 0.3 px apart.
    assert_alike(large.reduce(2), wide.reduce(2))
    with pytest.raises(AssertionError, match="scale or width must be less"):
        livboc(picture, "-o", tmp_path / "huge.png", "--scale=1000")


def test_dxf_has_closed_outlines_in_mm_on_a_layer_for_each_colour(tmp_path: Path) -> None:
    picture, output = bitmap_of(DISCS, tmp_path), tmp_path / "out.dxf"
    assert b"DXF has no gradients" in livboc(picture, "-o", output, "--width=60mm").stderr
    document = ezdxf.readfile(output)
    assert not document.audit().has_errors
    assert document.units == ezdxf.units.MM
    found = []
    for line in document.modelspace():
        assert line.closed
        assert line.dxf.layer in document.layers
        points = np.array(line.get_points("xy"))
        centre = (points.min(0) + points.max(0)) / 2
        numbers = (*centre, ezdxf.math.area(points) ** 0.5)
        found.append((line.dxf.layer, line.rgb, *map(float, numbers)))
    red, blue = ("Red_ff0000", (255, 0, 0)), ("Blue_0000ff", (0, 0, 255))
    # The red disc has a hole where the blue one lies, and y points up.
    expected = [
        (*blue, 50, 37.5, 7.07),
        (*blue, 22.5, 25, 8.86),
        (*red, 22.5, 25, 8.86),
        (*red, 22.5, 25, 26.59),
    ]
    for one, other in zip(sorted(found, key=lambda row: (row[0], row[-1])), expected, strict=True):
        assert one[:2] == other[:2]
        assert one[2:] == pytest.approx(other[2:], abs=0.05)
    assert output.read_bytes() == livboc(picture, "-o", "-", "--width=60mm", "--format=dxf").stdout
