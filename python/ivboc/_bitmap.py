"""Hands a picture to the library: a path, a file's bytes, a Pillow image or an array."""

from __future__ import annotations

import io
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias, runtime_checkable

from ._errors import PictureError
from ._library import Handle, c_string

# The modes that a PNG file holds as they are.
_PNG_MODES = {"1", "L", "LA", "P", "RGB", "RGBA", "I;16", "I;16B"}
_TIFF_MODES = {"L", "RGB", "RGBA"}
# For 1 to 3 channels, those that give red, green, blue and, if there is one, alpha.
_RGBA_CHANNELS = {1: [0, 0, 0], 2: [0, 0, 0, 1], 3: [0, 1, 2]}
# The value of white, by numpy's kind of sample and its size in bytes.
_WHITE = {"b1": 1, "u1": 255, "u2": 65535, "f2": 1, "f4": 1, "f8": 1}


@runtime_checkable
class _PillowImage(Protocol):
    @property
    def mode(self) -> str: ...
    @property
    def size(self) -> tuple[int, int]: ...
    @property
    def info(self) -> dict[Any, Any]: ...
    def convert(self, mode: str, /) -> _PillowImage: ...
    @property
    def save(self) -> Callable[..., None]: ...


@runtime_checkable
class _Array(Protocol):
    def __array__(self) -> object: ...


@dataclass(frozen=True)
class Rgba:
    """8-bit sRGB pixels with straight alpha, in rows from the top down, for hosts without numpy."""

    pixels: bytes
    width: int
    height: int


class Bitmap:
    """A decoded picture, which can be traced many times."""

    def __init__(self, picture: Picture) -> None:
        self._handle: Handle = _handle_of(picture)


Picture: TypeAlias = (
    str | os.PathLike[str] | bytes | bytearray | memoryview | _PillowImage | _Array | Rgba | Bitmap
)


def _handle_of(picture: Picture) -> Handle:
    if isinstance(picture, Bitmap):
        return picture._handle
    if isinstance(picture, str | os.PathLike):
        return Handle("bitmap", "bitmap_open", c_string(os.fsencode(picture)))
    if isinstance(picture, bytes | bytearray | memoryview):
        data = bytes(picture)
        return Handle("bitmap", "bitmap_decode", data, len(data))
    if isinstance(picture, Rgba):
        data, width = bytes(picture.pixels), picture.width
        sizes = len(data), width, picture.height, 4 * width
        return Handle("bitmap", "bitmap_from_rgba", data, *sizes)
    if isinstance(picture, _PillowImage):
        return _from_pillow(picture)
    if isinstance(picture, _Array):
        return _from_array(picture)
    accepted = "a path, a file's bytes, a Pillow image or an array"
    raise TypeError(f"a picture is {accepted}, not {type(picture).__name__}")


def _from_pillow(image: _PillowImage) -> Handle:
    """Through a file, so that depth, profile and resolution count as they do in the command."""
    if 0 in image.size:
        raise PictureError("the picture has no pixels")
    if image.mode in ("I", "F"):
        raise PictureError(f"Pillow's mode {image.mode} does not say which value is white")
    if image.mode not in {*_PNG_MODES, "CMYK"}:
        image = image.convert("LA" if image.mode == "La" else "RGBA")
    file = io.BytesIO()
    settings = {key: image.info[key] for key in ("dpi", "icc_profile") if key in image.info}
    # TIFF is written and read faster, but has no transparent colour.
    if image.mode == "CMYK" or (image.mode in _TIFF_MODES and "transparency" not in image.info):
        image.save(file, "TIFF", compression="raw", **settings)
    else:
        image.save(file, "PNG", compress_level=0, **settings)
    return _handle_of(file.getvalue())


def _from_array(array: _Array) -> Handle:
    # Whoever has an array has numpy. Inkscape and GIMP may not.
    import numpy as np

    samples = np.asarray(array)
    if samples.ndim not in (2, 3) or np.atleast_3d(samples).shape[2] not in range(1, 5):
        accepted = "(height, width) or (height, width, 1 to 4)"
        raise PictureError(f"an array's shape must be {accepted}, not {samples.shape}")
    samples = np.atleast_3d(samples)
    white = _WHITE.get(f"{samples.dtype.kind}{samples.dtype.itemsize}")
    if white is None:
        raise PictureError(f"an array must be of bool, uint8, uint16 or float, not {samples.dtype}")
    if samples.dtype.kind == "f" and not ((samples >= 0) & (samples <= 1)).all():
        raise PictureError("an array of floats must have values from 0 to 1")
    if white != 255:
        samples = np.rint(samples.astype(np.float32) * (255 / white)).astype(np.uint8)
    height, width, channels = samples.shape
    if channels < 4:
        rgba = np.full((height, width, 4), 255, np.uint8)
        for index, channel in enumerate(_RGBA_CHANNELS[channels]):
            rgba[..., index] = samples[..., channel]
        samples = rgba
    return _handle_of(Rgba(samples.tobytes(), width, height))
