"""Turns a paint into a matte material."""

import math
from itertools import pairwise

import bpy
from mathutils import Matrix, Vector

from ivboc import Paint, Stop

from .srgb import linear

# The most stops that a colour ramp holds.
_RAMP_STOPS = 32
# So long that an extruded shape keeps its paint at any height.
_DEPTH_SCALE = 1e6


def material_of(paint: Paint, from_pixels: Matrix) -> bpy.types.Material:
    """Under an even white light, it shows the paint's colours."""
    first = paint.stops[0]
    material = bpy.data.materials.new(" to ".join(stop.hex for stop in paint.stops))
    material.diffuse_color = _color(first)
    tree = material.node_tree
    shader = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = _color(first)
    shader.inputs["Alpha"].default_value = first.alpha
    shader.inputs["Specular IOR Level"].default_value = 0
    if paint.kind != "solid":
        ramp = _ramp(tree, paint.stops)
        tree.links.new(_offset(tree, paint, from_pixels), ramp.inputs[0])
        tree.links.new(ramp.outputs["Color"], shader.inputs["Base Color"])
        tree.links.new(ramp.outputs["Alpha"], shader.inputs["Alpha"])
    return material


def _offset(tree: bpy.types.NodeTree, paint: Paint, from_pixels: Matrix) -> bpy.types.NodeSocket:
    """The place along the gradient, from the object's own coordinates."""
    start, end = (from_pixels @ Vector((x, y, 0)) for x, y in (paint.start, paint.end))
    axis, is_radial = end - start, paint.kind == "radial"
    coordinates = _node(tree, "ShaderNodeTexCoord", 4)
    frame = _node(tree, "ShaderNodeMapping", 3)
    frame.vector_type = "TEXTURE"
    frame.inputs["Location"].default_value = start
    frame.inputs["Rotation"].default_value = 0, 0, math.atan2(axis.y, axis.x)
    across = axis.length * (paint.aspect if is_radial else 1)
    frame.inputs["Scale"].default_value = axis.length, across, _DEPTH_SCALE
    measure = _node(tree, "ShaderNodeVectorMath", 2)
    measure.inputs[1].default_value = 1, 0, 0
    measure.operation = "LENGTH" if is_radial else "DOT_PRODUCT"
    tree.links.new(coordinates.outputs["Object"], frame.inputs["Vector"])
    tree.links.new(frame.outputs["Vector"], measure.inputs[0])
    return measure.outputs["Value"]


def _ramp(tree: bpy.types.NodeTree, stops: tuple[Stop, ...]) -> bpy.types.Node:
    """A gradient blends in sRGB and a ramp in linear light, so stops are added in between."""
    steps = min((_RAMP_STOPS - 1) // (len(stops) - 1), 8)
    blends = [
        Stop(*(a + (b - a) * step / steps for a, b in zip(one, other, strict=True)))
        for one, other in pairwise(stops)
        for step in range(steps)
    ]
    node = _node(tree, "ShaderNodeValToRGB", 1)
    elements = node.color_ramp.elements
    for element, stop in zip(elements, (stops[0], stops[-1]), strict=True):
        element.position, element.color = stop.offset, _color(stop)
    for stop in blends[1:]:
        elements.new(stop.offset).color = _color(stop)
    return node


def _node(tree: bpy.types.NodeTree, kind: str, column: int) -> bpy.types.Node:
    """Columns count leftwards from the shader."""
    node = tree.nodes.new(kind)
    node.location = -200 - 300 * column, 100
    return node


def _color(stop: Stop) -> tuple[float, ...]:
    return *map(linear, (stop.red, stop.green, stop.blue)), stop.alpha
