"""A typed ctypes binding of libivboc. It needs only the standard library, and knows no host."""

from __future__ import annotations

import ctypes
import os
import sys
import weakref
from collections.abc import Callable, Mapping
from ctypes import POINTER, byref, c_char_p, c_float, c_int, c_size_t, c_void_p
from enum import IntEnum
from pathlib import Path

LIBRARY_NAME = {"win32": "ivboc.dll", "darwin": "libivboc.dylib"}.get(sys.platform, "libivboc.so")


class Status(IntEnum):
    """How a call failed: the numbers of `ivboc_status`."""

    ARGUMENT = 1
    IO = 2
    PICTURE = 3
    OPTION = 4
    CANCELLED = 5
    SYSTEM = 6
    INTERNAL = 7


class Error(Exception):
    """A call into the library failed. The text is meant for the user."""

    def __init__(self, status: Status, message: str) -> None:
        super().__init__(message)
        self.status = status


class _SceneInfo(ctypes.Structure):
    _fields_ = (("width", c_size_t), ("height", c_size_t), ("layer_count", c_size_t))


_PROGRESS = ctypes.CFUNCTYPE(None, c_void_p, c_char_p, c_float)
_OUT = POINTER(c_void_p)
# The calls that return a status, without their last argument, which receives the error.
_CALLS: dict[str, tuple[type, ...]] = {
    "options_new": (_OUT,),
    "options_set": (c_void_p, c_char_p, c_char_p),
    "bitmap_open": (c_char_p, _OUT),
    "bitmap_decode": (c_char_p, c_size_t, _OUT),
    "cancel_new": (_OUT,),
    "cancel_trigger": (c_void_p,),
    "vectorize": (c_void_p, c_void_p, c_void_p, _PROGRESS, c_void_p, _OUT),
    "scene_get_svg": (c_void_p, POINTER(c_char_p)),
    "scene_get_info": (c_void_p, POINTER(POINTER(_SceneInfo))),
}


class _Handle:
    """Owns an object of the library, and frees it when it is collected."""

    def __init__(self, pointer: c_void_p, free: Callable[[c_void_p], None]) -> None:
        # ctypes passes this attribute where the handle is an argument.
        self._as_parameter_ = pointer
        weakref.finalize(self, free, pointer)


class Bitmap(_Handle):
    """A picture in memory."""


class Scene:
    """A vector drawing, in the pixel coordinates of the bitmap that it was traced from."""

    def __init__(self, library: Library, handle: _Handle) -> None:
        self._library = library
        self._handle = handle
        info = POINTER(_SceneInfo)()
        library._call("scene_get_info", handle, byref(info))
        self.width: int = info.contents.width
        self.height: int = info.contents.height
        self.layer_count: int = info.contents.layer_count

    @property
    def svg(self) -> str:
        """The drawing as an SVG document."""
        text = c_char_p()
        self._library._call("scene_get_svg", self._handle, byref(text))
        return ctypes.string_at(text).decode()


class Library:
    """The library in `folder`. ctypes releases the GIL during each call."""

    def __init__(self, folder: Path) -> None:
        self._dll = ctypes.CDLL(str(folder.resolve() / LIBRARY_NAME))
        for name, arguments in _CALLS.items():
            self._declare(name, c_int, *arguments, _OUT)
        for kind in "error", "options", "bitmap", "cancel", "scene":
            self._declare(f"{kind}_free", None, c_void_p)
        self._declare("error_message", c_char_p, c_void_p)

    def open(self, path: str | os.PathLike[str]) -> Bitmap:
        """Reads a picture file."""
        pointer = self._produce("bitmap_open", _c_string(os.fsencode(path)))
        return Bitmap(pointer, self._dll.ivboc_bitmap_free)

    def decode(self, data: bytes) -> Bitmap:
        """Decodes the bytes of a picture file."""
        pointer = self._produce("bitmap_decode", data, len(data))
        return Bitmap(pointer, self._dll.ivboc_bitmap_free)

    def vectorize(
        self,
        bitmap: Bitmap,
        options: Mapping[str, object] | None = None,
        progress: Callable[[str, float], None] | None = None,
    ) -> Scene:
        """Traces a bitmap. `options` has the command's names and values, such as "max-paths": 46.

        `progress` gets the stage and the fraction that is done. If it raises, the run stops and
        the exception is raised here.
        """
        settings = _Handle(self._produce("options_new"), self._dll.ivboc_options_free)
        for name, value in (options or {}).items():
            texts = (_c_string(text.encode()) for text in (name, str(value)))
            self._call("options_set", settings, *texts)
        cancel = _Handle(self._produce("cancel_new"), self._dll.ivboc_cancel_free)
        raised: list[BaseException] = []

        def report(_data: int | None, stage: bytes, fraction: float) -> None:
            # An exception cannot pass through C: ctypes would print it and carry on.
            try:
                if progress and not raised:
                    progress(stage.decode(), fraction)
            except BaseException as exception:
                raised.append(exception)
                self._call("cancel_trigger", cancel)

        try:
            pointer = self._produce("vectorize", bitmap, settings, cancel, _PROGRESS(report), None)
            return Scene(self, _Handle(pointer, self._dll.ivboc_scene_free))
        finally:
            if raised:
                raise raised[0] from None

    def _declare(self, name: str, result: type | None, *arguments: type) -> None:
        function = getattr(self._dll, f"ivboc_{name}")
        function.restype, function.argtypes = result, arguments

    def _call(self, name: str, *arguments: object) -> None:
        error = c_void_p()
        status = getattr(self._dll, f"ivboc_{name}")(*arguments, byref(error))
        if status:
            message = self._dll.ivboc_error_message(error).decode()
            self._dll.ivboc_error_free(error)
            raise Error(Status(status), message)

    def _produce(self, name: str, *arguments: object) -> c_void_p:
        pointer = c_void_p()
        self._call(name, *arguments, byref(pointer))
        return pointer


def _c_string(text: bytes) -> bytes:
    if b"\0" in text:
        raise Error(Status.ARGUMENT, f"C would cut {text!r} short at its NUL")
    return text
