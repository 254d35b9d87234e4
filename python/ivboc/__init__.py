"""Turns a bitmap into a few whole, layered, editable vector shapes.

    ivboc.vectorize("logo.png", colors=4).save("logo.svg")

This is a ctypes binding of libivboc. It needs only the standard library, and knows no host.
"""

from ._bitmap import Bitmap, Picture, Rgba
from ._errors import (
    ArgumentError,
    Error,
    InternalError,
    LibraryError,
    OptionError,
    PictureError,
    ReadError,
    ResourceError,
)
from ._geometry import Contour, Knot, Layer, Paint, Path, Point, Stop, Stroke
from ._library import version
from ._options import Option, options
from ._run import Progress
from ._scene import Scene, vectorize

__all__ = [
    "ArgumentError",
    "Bitmap",
    "Contour",
    "Error",
    "InternalError",
    "Knot",
    "Layer",
    "LibraryError",
    "Option",
    "OptionError",
    "Paint",
    "Path",
    "Picture",
    "PictureError",
    "Point",
    "Progress",
    "ReadError",
    "ResourceError",
    "Rgba",
    "Scene",
    "Stop",
    "Stroke",
    "options",
    "vectorize",
    "version",
]
