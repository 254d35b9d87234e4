"""Where an <image> shows its pixels: its frame, and `preserveAspectRatio` within that."""

from __future__ import annotations

import re
from dataclasses import dataclass

from inkex.units import CONVERSIONS, parse_unit
from lxml.etree import _Element as Element

from livboc_document import SVG, UnusableBitmapError

# The share of the spare room that lies before the picture.
_ALIGNMENT = {"Min": 0.0, "Mid": 0.5, "Max": 1.0}


@dataclass(frozen=True)
class Box:
    """An upright rectangle."""

    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Placement:
    """Lengths are in the <image>'s own user space, before its transform."""

    frame: Box
    """What the attributes x, y, width and height say."""
    picture: Box
    """Where the whole picture lies. Only a slice reaches beyond the frame."""
    cropped: bool
    """Whether the frame hides a part of the picture."""


def place(image: Element, width: int, height: int) -> Placement:
    """Places a picture of `width` by `height` pixels."""
    frame = Box(
        _length(image, "x", 0),
        _length(image, "y", 0),
        _length(image, "width", width),
        _length(image, "height", height),
    )
    if frame.width <= 0 or frame.height <= 0:
        raise UnusableBitmapError("it has no width or no height")
    rule = image.get("preserveAspectRatio", "")
    if "none" in rule.split():
        return Placement(frame, frame, cropped=False)

    scales = frame.width / width, frame.height / height
    sliced = "slice" in rule.split()
    scale = max(scales) if sliced else min(scales)
    alignment = re.search(r"x(Min|Mid|Max)Y(Min|Mid|Max)", rule)
    across, down = alignment.groups() if alignment else ("Mid", "Mid")
    picture = Box(
        frame.x + _ALIGNMENT[across] * (frame.width - scale * width),
        frame.y + _ALIGNMENT[down] * (frame.height - scale * height),
        scale * width,
        scale * height,
    )
    return Placement(frame, picture, cropped=sliced and scales[0] != scales[1])


def _length(element: Element, name: str, default: float) -> float:
    text = element.get(name, "auto").strip()
    if text in ("", "auto"):
        return default
    value: float
    value, unit = parse_unit(text) or (0.0, None)
    if unit == "%":
        return (
            value / 100 * _viewport_side(element, "width" if name in ("x", "width") else "height")
        )
    if unit not in CONVERSIONS:
        raise UnusableBitmapError(f'{name}="{text}" is neither an absolute length nor a percentage')
    return value * float(CONVERSIONS[unit])


def _viewport_side(element: Element, side: str) -> float:
    """The width or height that percentages in `element` refer to."""
    viewport = next(element.iterancestors(SVG + "svg"), None)
    if viewport is None:
        raise UnusableBitmapError("its size is a percentage, but the document has no size")
    view_box = viewport.get("viewBox", "").replace(",", " ").split()
    sides = dict(zip(("x", "y", "width", "height"), view_box, strict=False))
    if side in sides:
        return float(sides[side])
    return _length(viewport, side, 0) or _viewport_side(viewport, side)
