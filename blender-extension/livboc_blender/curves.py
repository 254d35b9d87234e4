"""Turns a scene into curve objects."""

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ivboc import Paint, Path, Scene

from .materials import material_of


def add_curves(
    parent: bpy.types.Collection, name: str, scene: Scene, from_pixels: Matrix, gap: float
) -> bpy.types.Object:
    """Adds a collection with one object for each shape, and returns the empty that carries them."""
    collection = bpy.data.collections.new(name)
    parent.children.link(collection)
    root = bpy.data.objects.new(name, None)
    collection.objects.link(root)
    shapes = [(layer.name, path) for layer in scene.layers for path in layer.paths]
    levels = _levels([path for _, path in shapes])
    materials: dict[Paint, bpy.types.Material] = {}
    for number, ((layer, path), level) in enumerate(zip(shapes, levels, strict=True), 1):
        # The outliner sorts by name.
        curve = _curve(f"{name} {number:0{len(str(len(shapes)))}} {layer}", path, from_pixels)
        if path.fill:
            if path.fill not in materials:
                materials[path.fill] = material_of(path.fill, from_pixels)
            curve.materials.append(materials[path.fill])
        shape = bpy.data.objects.new(curve.name, curve)
        shape.parent, shape.location.z = root, level * gap
        collection.objects.link(shape)
    return root


def _curve(name: str, path: Path, from_pixels: Matrix) -> bpy.types.Curve:
    curve = bpy.data.curves.new(name, "CURVE")
    curve.dimensions, curve.fill_mode = "2D", "BOTH"
    for contour in path.contours:
        spline = curve.splines.new("BEZIER")
        spline.use_cyclic_u = contour.closed
        spline.bezier_points.add(len(contour.knots) - 1)
        for node, knot in zip(spline.bezier_points, contour.knots, strict=True):
            node.handle_left_type = node.handle_right_type = "FREE"
            node.handle_left, node.co, node.handle_right = (
                from_pixels @ Vector((x, y, 0)) for x, y in knot
            )
    return curve


def _levels(paths: list[Path]) -> list[int]:
    """Each shape lies one level above the earlier ones that its box meets, so the stack is thin."""
    points = [np.concatenate([contour.knots for contour in path.contours]) for path in paths]
    low = np.array([own.min(axis=(0, 1)) for own in points])
    high = np.array([own.max(axis=(0, 1)) for own in points])
    levels = np.zeros(len(paths), int)
    for index in range(len(paths)):
        meets = ((low[:index] <= high[index]) & (high[:index] >= low[index])).all(axis=1)
        levels[index] = levels[:index][meets].max(initial=-1) + 1
    return [int(level) for level in levels]
