"""The options as fields of a dialog. Inkscape, GIMP and Blender show these."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from ._options import Option, options

# In the order of a dialog. Only these options make sense inside another program's document.
LABELS = {
    "preset": "Preset",
    "detail": "Detail",
    "colors": "Colours",
    "mode": "Picture",
    "background": "Background",
    "palette": "Palette",
    "max-paths": "Most paths",
    "strokes": "Strokes",
    "gradients": "Gradients",
    "layout": "Layout",
    "min-size": "Least size",
    "time-limit": "Time limit",
    "backend": "Processor",
}
# The fields that a dialog shows before any other.
FIRST = "preset", "detail", "colors"
_CHOICE_LABELS = {
    "bw": "Ink on paper",
    "color": "Colour",
    "cpu": "CPU",
    "cuda": "NVIDIA GPU",
    "cutout": "Cut out",
    "live": "LIVE",
    "pixel": "Pixel art",
}


@dataclass(frozen=True)
class Field:
    """A number field cannot hold a word, so it shows an unset option as 0."""

    option: Option
    label: str
    tooltip: str
    default: str
    min: float


def fields() -> dict[str, Field]:
    """By the option's name."""
    table = options()
    return {name: _field(table[name], label) for name, label in LABELS.items()}


def choice_label(word: str) -> str:
    """What a list shows for one of an option's choices."""
    return _CHOICE_LABELS.get(word, word.capitalize())


def settings(values: Mapping[str, object]) -> dict[str, object]:
    """What the fields hold, as options."""
    table = options()
    return {name: _setting(table[name], value) for name, value in values.items()}


def _field(option: Option, label: str) -> Field:
    if option.kind == "text":
        return Field(option, label, f"{option.help}. Type {option.accepted}", option.default, 0)
    if option.unset:
        default = "0" if option.default == option.unset else option.default
        return Field(option, label, f"{option.help}. 0 sets no limit", default, 0)
    return Field(option, label, option.help, option.default, option.min)


def _setting(option: Option, value: object) -> object:
    """An empty field gives the default, and 0 unsets an option that need not be set."""
    text = str(value).strip()
    if not text:
        return option.default
    return option.unset if option.unset and text.rstrip("0") in ("", "0.") else value
