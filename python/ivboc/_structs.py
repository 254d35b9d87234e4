"""The structures of ivboc.h."""

from ctypes import POINTER, Structure, c_char_p, c_double, c_float, c_int, c_size_t, c_void_p


class File(Structure):
    _fields_ = (("bytes", c_void_p), ("size", c_size_t))


class SceneInfo(Structure):
    _fields_ = (
        ("width", c_size_t),
        ("height", c_size_t),
        ("layer_count", c_size_t),
        ("width_mm", c_double),
        ("height_mm", c_double),
    )


class Layer(Structure):
    _fields_ = (("name", c_char_p), ("path_count", c_size_t))


class Point(Structure):
    _fields_ = (("x", c_double), ("y", c_double))


class Stop(Structure):
    _fields_ = tuple((name, c_float) for name in ("offset", "red", "green", "blue", "alpha"))


class Paint(Structure):
    _fields_ = (
        ("kind", c_int),
        ("stops", POINTER(Stop)),
        ("stop_count", c_size_t),
        ("start", Point),
        ("end", Point),
        ("aspect", c_double),
    )


class Stroke(Structure):
    _fields_ = (("paint", POINTER(Paint)), ("width", c_double), ("cap", c_int), ("join", c_int))


class Path(Structure):
    _fields_ = (
        ("verbs", POINTER(c_int)),
        ("verb_count", c_size_t),
        ("points", POINTER(Point)),
        ("point_count", c_size_t),
        ("fill", POINTER(Paint)),
        ("stroke", POINTER(Stroke)),
    )
