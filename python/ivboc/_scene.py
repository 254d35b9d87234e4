"""Tracing, and its result."""

from __future__ import annotations

import base64
import ctypes
import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from . import _options, _structs
from ._bitmap import Bitmap, Picture
from ._geometry import Layer, read_layer
from ._library import produce, view
from ._run import Progress, run


def vectorize(
    picture: Picture,
    /,
    *,
    masks: Mapping[str, Picture] | None = None,
    progress: Progress | None = None,
    **options: object,
) -> Scene:
    """Traces a path, a file's bytes, a Pillow image or an array.

    `options` are the command's, as in `max_paths=46`. `progress` is called on this thread. If it
    raises, or Ctrl-C is pressed, the run stops and the exception is raised here.

    `masks` has a picture for each object that is to become a layer, by the layer's name.
    """
    if not isinstance(masks, Mapping | None):
        raise TypeError(f"masks are a mapping from names to pictures, not {type(masks).__name__}")
    bitmaps = {str(name): Bitmap(mask) for name, mask in (masks or {}).items()}
    return Scene(Bitmap(picture), _options.as_texts(options), bitmaps, progress)


class Scene:
    """What `vectorize` returns: a drawing in the pixel coordinates of its bitmap."""

    def __init__(
        self,
        bitmap: Bitmap,
        options: dict[str, str],
        masks: dict[str, Bitmap],
        progress: Progress | None,
    ) -> None:
        self._bitmap, self._options, self._masks = bitmap, options, masks
        self._handle = run(bitmap._handle, _options.handle_of(options, masks.items()), progress)
        info = view(_structs.SceneInfo, "scene_get_info", self._handle)
        self.width: int = info.width
        self.height: int = info.height
        self.width_mm: float = info.width_mm
        self.height_mm: float = info.height_mm
        self.layer_count: int = info.layer_count
        self.format: str = options.get("format") or _options.options()["format"].default

    @cached_property
    def svg(self) -> str:
        """The drawing as an SVG document."""
        return ctypes.string_at(produce("scene_get_svg", self._handle)).decode()

    @cached_property
    def layers(self) -> tuple[Layer, ...]:
        """From the bottom to the top. There are none if nothing in the bitmap is visible."""
        return tuple(read_layer(self._handle, index) for index in range(self.layer_count))

    def __bytes__(self) -> bytes:
        """The drawing as a file in its `format`."""
        file = view(_structs.File, "scene_get_file", self._handle)
        return ctypes.string_at(file.bytes, file.size)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the format that the extension names.

        A format decides which paints the tracer may use, so another than `format` traces again.
        """
        wanted = Path(path).suffix.removeprefix(".").lower() or self.format
        scene = self
        if wanted != self.format:
            scene = Scene(self._bitmap, self._options | {"format": wanted}, self._masks, None)
        Path(path).write_bytes(bytes(scene))

    def __repr__(self) -> str:
        return f"<ivboc.Scene {self.width}x{self.height}, layers: {self.layer_count}>"

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_html_(self) -> str:
        # Inline drawings would share the notebook's ids, and so each other's gradients.
        data = base64.b64encode(self.svg.encode()).decode()
        return f'<img alt="A traced drawing" src="data:image/svg+xml;base64,{data}">'
