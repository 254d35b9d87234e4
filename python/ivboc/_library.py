"""Loads libivboc from beside this file, and calls it. ctypes releases the GIL during each call."""

from __future__ import annotations

import ctypes
import sys
import weakref
from ctypes import POINTER, byref, c_char_p, c_float, c_int, c_size_t, c_void_p
from functools import cache
from pathlib import Path
from typing import TypeVar

from ._errors import BY_STATUS, ArgumentError, Error, LibraryError

_NAME = {"win32": "ivboc.dll", "darwin": "libivboc.dylib"}.get(sys.platform, "libivboc.so")

PROGRESS = ctypes.CFUNCTYPE(None, c_void_p, c_char_p, c_float)
_OUT = POINTER(c_void_p)
# The calls that return a status, without their last argument, which receives the error.
_CALLS: dict[str, tuple[type, ...]] = {
    "options_new": (_OUT,),
    "options_set": (c_void_p, c_char_p, c_char_p),
    "options_add_mask": (c_void_p, c_char_p, c_void_p),
    "bitmap_open": (c_char_p, _OUT),
    "bitmap_decode": (c_char_p, c_size_t, _OUT),
    "bitmap_from_rgba": (c_char_p, c_size_t, c_size_t, c_size_t, c_size_t, _OUT),
    "cancel_new": (_OUT,),
    "cancel_trigger": (c_void_p,),
    "vectorize": (c_void_p, c_void_p, c_void_p, PROGRESS, c_void_p, _OUT),
    "scene_get_svg": (c_void_p, _OUT),
    "scene_get_file": (c_void_p, _OUT),
    "scene_get_info": (c_void_p, _OUT),
    "scene_get_layer": (c_void_p, c_size_t, _OUT),
    "scene_get_path": (c_void_p, c_size_t, c_size_t, _OUT),
}

_Struct = TypeVar("_Struct", bound=ctypes.Structure)


@cache
def _library() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(str(Path(__file__).absolute().with_name(_NAME)))
    except OSError as error:
        raise LibraryError(f"Cannot load the LIVBOC library: {error}") from None

    def declare(name: str, result: type | None, *arguments: type) -> None:
        function = getattr(library, f"ivboc_{name}")
        function.restype, function.argtypes = result, arguments

    for name, arguments in _CALLS.items():
        declare(name, c_int, *arguments, _OUT)
    for kind in "error", "options", "bitmap", "cancel", "scene":
        declare(f"{kind}_free", None, c_void_p)
    declare("error_message", c_char_p, c_void_p)
    declare("options_table", c_char_p)
    declare("version", c_char_p)
    return library


class Handle:
    """Owns the object of `kind` that a call makes, and frees it when it is collected."""

    def __init__(self, kind: str, maker: str, *arguments: object) -> None:
        # ctypes passes this attribute where the handle is an argument.
        self._as_parameter_ = pointer = produce(maker, *arguments)
        finalizer = weakref.finalize(self, getattr(_library(), f"ivboc_{kind}_free"), pointer)
        # At exit, a daemon thread may still be using it.
        finalizer.atexit = False


def call(name: str, *arguments: object) -> None:
    """Makes a call that returns a status, and raises its error."""
    error = c_void_p()
    status = getattr(_library(), f"ivboc_{name}")(*arguments, byref(error))
    if status:
        message = text("error_message", error)
        _library().ivboc_error_free(error)
        raise BY_STATUS.get(status, Error)(message)


def produce(name: str, *arguments: object) -> c_void_p:
    """As `call`, with the pointer that comes through `out`."""
    pointer = c_void_p()
    call(name, *arguments, byref(pointer))
    return pointer


def view(struct: type[_Struct], name: str, *arguments: object) -> _Struct:
    """As `produce`, for a structure. It is valid only while its scene lives."""
    return ctypes.cast(produce(name, *arguments), POINTER(struct)).contents


def text(name: str, *arguments: object) -> str:
    """Makes a call that returns text."""
    result: bytes = getattr(_library(), f"ivboc_{name}")(*arguments)
    return result.decode()


def c_string(data: bytes) -> bytes:
    """The same bytes, if C would read all of them."""
    if b"\0" in data:
        raise ArgumentError(f"C would cut {data!r} short at its NUL")
    return data


def version() -> str:
    """The library's version, such as "1.2.3"."""
    return text("version")
