"""Turns a scene into GIMP's paths."""

from __future__ import annotations

from gi.repository import Gimp

from ivboc import Path, Point, Scene


def add_paths(image: Gimp.Image, scene: Scene, corner: Point) -> None:
    """One path for each shape, the top one first in the list, in one step of the history."""
    image.undo_group_start()
    try:
        for layer in scene.layers:
            for number, shape in enumerate(layer.paths, 1):
                path = Gimp.Path.new(image, f"{layer.name} {number}: {_look_of(shape)}")
                for contour in shape.contours:
                    points = (point for knot in contour.knots for point in knot)
                    numbers = [n for x, y in points for n in (corner.x + x, corner.y + y)]
                    path.stroke_new_from_points(Gimp.PathStrokeType.BEZIER, numbers, contour.closed)
                path.set_visible(True)
                image.insert_path(path, None, 0)
    finally:
        image.undo_group_end()
    Gimp.displays_flush()


def _look_of(shape: Path) -> str:
    """GIMP's paths have no paint, so their names say what to fill and stroke them with."""
    looks = [" to ".join(stop.hex for stop in shape.fill.stops)] if shape.fill else []
    if shape.stroke:
        looks.append(f"{shape.stroke.width:.3g} px line in {shape.stroke.paint.stops[0].hex}")
    return ", ".join(looks)
