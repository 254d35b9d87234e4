"""Reads an image as Blender holds it, so that it may be packed, generated or painted on."""

import bpy
import numpy as np
from numpy.typing import NDArray

from .srgb import encoded


def pixels_of(image: bpy.types.Image) -> NDArray[np.float32]:
    """In sRGB with straight alpha, from the top down."""
    width, height = image.size
    values = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(values)
    pixels = np.nan_to_num(values.reshape(height, width, -1)[::-1])
    if image.is_float and not image.colorspace_settings.is_data:
        # Blender keeps floats linear and premultiplied.
        color, alpha = pixels[..., :3], pixels[..., 3:]
        if alpha.size:
            np.divide(color, alpha, out=color, where=alpha > 0)
        color[:] = encoded(color.clip(0, 1))
    return pixels.clip(0, 1)
