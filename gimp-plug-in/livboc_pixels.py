"""Reads what is to be traced. GEGL converts any mode, depth and profile to 8-bit sRGB."""

from __future__ import annotations

from gi.repository import Gegl, Gimp

from ivboc import Point, Rgba


class UnusableImageError(Exception):
    """There is nothing to trace. The text is the cause, in words for the user."""


def selected_pixels(drawable: Gimp.Drawable) -> tuple[Rgba, Point]:
    """The selected part, or all if nothing is selected, and its top left corner in the image."""
    overlaps, x, y, width, height = drawable.mask_intersect()
    if not overlaps:
        raise UnusableImageError("the selection lies outside the layer")
    _, left, top = drawable.get_offsets()
    pixels = bytearray(_read(drawable, "R'G'B'A u8", x, y, width, height))
    image = drawable.get_image()
    if not Gimp.Selection.is_empty(image):
        shares = _read(image.get_selection(), "Y u8", left + x, top + y, width, height)
        pixels[3::4] = (a * share // 255 for a, share in zip(pixels[3::4], shares, strict=True))
    return Rgba(bytes(pixels), width, height), Point(left + x, top + y)


def visible_pixels(image: Gimp.Image) -> Rgba:
    """The whole canvas, as it shows."""
    copy = image.duplicate()
    try:
        # An indexed image would round its blended layers to its palette.
        if copy.get_base_type() == Gimp.ImageBaseType.INDEXED:
            copy.convert_rgb()
        layer = Gimp.Layer.new_from_visible(copy, copy, "Visible")
        copy.insert_layer(layer, None, 0)
        size = copy.get_width(), copy.get_height()
        return Rgba(_read(layer, "R'G'B'A u8", 0, 0, *size), *size)
    finally:
        copy.delete()


def _read(drawable: Gimp.Drawable, layout: str, *box: int) -> bytes:
    buffer = drawable.get_buffer()
    return bytes(buffer.get(Gegl.Rectangle.new(*box), 1, layout, Gegl.AbyssPolicy.NONE))
