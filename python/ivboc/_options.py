"""The library's table of options, and values for them."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from ._bitmap import Bitmap
from ._library import Handle, c_string, call, text


@dataclass(frozen=True)
class Option:
    """A row of the table that every interface shares."""

    name: str
    help: str
    accepted: str
    """The values that it takes, in words."""
    default: str
    unset: str | None
    """The word that unsets it, if it need not be set."""
    kind: Literal["choice", "integer", "number", "text"]
    choices: tuple[str, ...] = ()
    min: float = 0
    max: float = 0


def options() -> dict[str, Option]:
    """Every option, by the name that the command gives it."""
    rows = json.loads(text("options_table"))
    return {row["name"]: Option(**row | {"choices": tuple(row.get("choices", ()))}) for row in rows}


def as_texts(values: Mapping[str, object]) -> dict[str, str]:
    """Keywords as the command's names and values. `None` leaves an option at its default."""
    given = ((name, value) for name, value in values.items() if value is not None)
    return {name.replace("_", "-"): _as_text(value) for name, value in given}


def handle_of(texts: Mapping[str, str], masks: Iterable[tuple[str, Bitmap]] = ()) -> Handle:
    """Has the library check the values."""
    handle = Handle("options", "options_new")
    for pair in texts.items():
        call("options_set", handle, *map(_encoded, pair))
    for name, mask in masks:
        call("options_add_mask", handle, _encoded(name), mask._handle)
    return handle


def _encoded(text: str) -> bytes:
    # The library refuses a name from the file system that is not UTF-8, and says so.
    return c_string(text.encode(errors="surrogatepass"))


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)
