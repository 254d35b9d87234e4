"""Layers, paths and paints, as plain values that outlive their scene."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from . import _structs
from ._library import Handle, view

_MOVE, _LINE, _CUBIC, _CLOSE = range(4)


class Point(NamedTuple):
    """In the bitmap's pixels, with y downwards."""

    x: float
    y: float


class Knot(NamedTuple):
    """A node between its two handles. The handle of a straight side lies on the node."""

    before: Point
    point: Point
    after: Point


class Stop(NamedTuple):
    """An sRGB colour with straight alpha, at a place along a gradient. All are from 0 to 1."""

    offset: float
    red: float
    green: float
    blue: float
    alpha: float

    @property
    def hex(self) -> str:
        """The colour without its alpha, as in "#1a2b3c"."""
        return "#" + bytes(round(255 * value) for value in self[1:4]).hex()


@dataclass(frozen=True)
class Contour:
    """Cubics from knot to knot, and from the last to the first if it is closed."""

    knots: tuple[Knot, ...]
    closed: bool


@dataclass(frozen=True)
class Paint:
    """A solid paint has one stop. A gradient has offset 0 at `start` and 1 at `end`."""

    kind: Literal["solid", "linear", "radial"]
    stops: tuple[Stop, ...]
    start: Point
    end: Point
    aspect: float
    """A radial gradient's second axis over its first."""


@dataclass(frozen=True)
class Stroke:
    """The pen that draws a path's lines, with SVG's meaning."""

    paint: Paint
    width: float
    cap: Literal["butt", "round"]
    join: Literal["miter", "round"]


@dataclass(frozen=True)
class Path:
    """Contours that are filled by the non-zero rule, stroked, or both."""

    contours: tuple[Contour, ...]
    fill: Paint | None
    stroke: Stroke | None


@dataclass(frozen=True)
class Layer:
    """A named group of paths, from the bottom to the top."""

    name: str
    paths: tuple[Path, ...]


def read_layer(scene: Handle, index: int) -> Layer:
    layer = view(_structs.Layer, "scene_get_layer", scene, index)
    paths = (
        view(_structs.Path, "scene_get_path", scene, index, n) for n in range(layer.path_count)
    )
    return Layer(layer.name.decode(), tuple(map(_path, paths)))


def _path(path: _structs.Path) -> Path:
    fill = _paint(path.fill.contents) if path.fill else None
    stroke = _stroke(path.stroke.contents) if path.stroke else None
    return Path(tuple(_contours(path)), fill, stroke)


def _contours(path: _structs.Path) -> Iterator[Contour]:
    points = map(_point, path.points[: path.point_count])
    knots: list[Knot] = []
    for verb in [*path.verbs[: path.verb_count], _MOVE]:
        if verb in (_MOVE, _CLOSE) and knots:
            if verb == _CLOSE and len(knots) > 1 and knots[-1].point == knots[0].point:
                knots[0] = knots[0]._replace(before=knots.pop().before)
            yield Contour(tuple(knots), closed=verb == _CLOSE)
            knots = []
        if verb == _CUBIC:
            after, before, point = next(points), next(points), next(points)
            knots[-1] = knots[-1]._replace(after=after)
            knots.append(Knot(before, point, point))
        elif verb != _CLOSE and (corner := next(points, None)):
            knots.append(Knot(corner, corner, corner))


def _paint(paint: _structs.Paint) -> Paint:
    stops = (
        Stop(s.offset, s.red, s.green, s.blue, s.alpha) for s in paint.stops[: paint.stop_count]
    )
    kinds: tuple[Literal["solid", "linear", "radial"], ...] = "solid", "linear", "radial"
    return Paint(
        kinds[paint.kind], tuple(stops), _point(paint.start), _point(paint.end), paint.aspect
    )


def _stroke(stroke: _structs.Stroke) -> Stroke:
    paint = _paint(stroke.paint.contents)
    return Stroke(
        paint, stroke.width, "round" if stroke.cap else "butt", "round" if stroke.join else "miter"
    )


def _point(point: _structs.Point) -> Point:
    return Point(point.x, point.y)
