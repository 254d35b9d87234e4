"""Extensions > Raster > Vectorize with LIVBOC: replaces the selected bitmaps with layered paths.

Inkscape shows anything on standard error in a modal dialog, so only a failure prints.
"""

from __future__ import annotations

import os
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import inkex
from lxml import etree
from lxml.etree import _Element as Element

import ivboc
from ivboc import dialog
from livboc_document import INKSCAPE, Ids, UnusableBitmapError, bitmaps_in
from livboc_group import build_group, insert_group
from livboc_source import picture_of

# The dialog's fields that are the library's options, apart from the time limit.
_OWN_OPTIONS = "primitives", "patterns", "levels", "trap", "group"
_OPTIONS = {*dialog.LABELS, *_OWN_OPTIONS} - {"time-limit"}


class Vectorize(inkex.EffectExtension):  # type: ignore[misc]  # inkex is not on mypy's path.
    """Replaces the selected bitmaps with layered paths."""

    def add_arguments(self, pars: ArgumentParser) -> None:
        """The dialog's fields. The library checks those that are its options."""
        for name in (*_OPTIONS, "tab"):
            # Inkscape leaves an empty field out.
            pars.add_argument(f"--{name}", dest=name, default="")
        pars.add_argument("--time-limit", required=True, type=float)
        pars.add_argument("--keep-original", required=True, type=inkex.Boolean)

    def effect(self) -> None:
        """Traces every bitmap before it changes any. A failure ends the script with no output."""
        # Inkscape cannot stop a script, which even outlives it.
        deadline = time.monotonic() + self.options.time_limit
        images = list(dict.fromkeys(bitmaps_in(self.svg.selection.values())))
        if not images:
            raise inkex.AbortExtension("Select a bitmap, or a group that holds one.")
        bitmaps = [self._read(image) for image in images]

        ids = Ids(self.svg)
        built = []
        for index, (image, bitmap) in enumerate(zip(images, bitmaps, strict=True)):
            seconds = max(deadline - time.monotonic(), 0) / (len(images) - index)
            with _blaming(image):
                scene = ivboc.vectorize(
                    bitmap, masks=None, progress=None, **self._settings(seconds)
                )
                if scene.layer_count:
                    built.append((image, *build_group(image, _style_of(image), scene, ids)))
        if not built:
            with _blaming(images[0]):
                raise UnusableBitmapError("no shape was found in it")
        for image, group, definitions in built:
            insert_group(image, group, definitions, keep_original=self.options.keep_original)

    def save(self, stream: BinaryIO) -> None:
        """Writes UTF-8. inkex writes ASCII, which garbles other letters in comments."""
        stream.write(etree.tostring(self.document, encoding="UTF-8"))

    def _read(self, image: Element) -> ivboc.Bitmap:
        # The input is a temporary copy, and Inkscape rewrites some links to be relative to it.
        documents = self.options.input_file, os.environ.get("DOCUMENT_PATH")
        folders = [Path(path).parent for path in documents if path and isinstance(path, str)]
        with _blaming(image):
            return ivboc.Bitmap(picture_of(image, folders))

    def _settings(self, seconds: float) -> dict[str, object]:
        fields = vars(self.options)
        return {
            **dialog.settings({name: fields[name] for name in _OPTIONS}),
            # Inkscape shows a bitmap without its profile, and the paths must look the same.
            "profile": "ignore",
            "time-limit": seconds,
        }


def _style_of(image: inkex.Image) -> str:
    """The bitmap's style, after the rules that select it and might not select a group."""
    # inkex rewrites a style that it reads, and drops the values that it does not know.
    own = image.attrib.pop("style", "")
    rules = []
    # A selector that inkex cannot parse raises any of several unrelated exceptions.
    # Rules by class or id reach the group all the same.
    with suppress(Exception):
        cascade = image.cascaded_style().items()
        rules = [f"{name}:{value}" for name, value in cascade if value != image.get(name)]
    if own:
        image.attrib["style"] = own
    return ";".join([*rules, own])


@contextmanager
def _blaming(image: Element) -> Iterator[None]:
    """Turns a failure into the one message that the user sees."""
    try:
        yield
    except ivboc.LibraryError as error:
        raise inkex.AbortExtension(f"{error}. Install the extension again.") from None
    except (UnusableBitmapError, ivboc.Error) as error:
        name = image.get(INKSCAPE + "label") or image.get("id")
        raise inkex.AbortExtension(f'Cannot vectorize the bitmap "{name}": {error}.') from None


if __name__ == "__main__":
    Vectorize().run()
