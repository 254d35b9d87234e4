"""Names and look-ups in an SVG document."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import count

from lxml.etree import _Element as Element

SVG = "{http://www.w3.org/2000/svg}"
XLINK = "{http://www.w3.org/1999/xlink}"
INKSCAPE = "{http://www.inkscape.org/namespaces/inkscape}"
SODIPODI = "{http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd}"

# Elements that draw their children. A bitmap in a mask or a pattern is no object of its own.
_CONTAINERS = {SVG + name for name in ("g", "a", "switch", "svg")}


class UnusableBitmapError(Exception):
    """An <image> cannot be traced. The text is the cause, in words for the user."""


def bitmaps_in(elements: Iterable[Element]) -> Iterator[Element]:
    """The bitmaps among `elements`, and within them at any depth."""
    for element in elements:
        if element.tag == SVG + "image":
            yield element
        elif element.tag in _CONTAINERS:
            yield from bitmaps_in(element)


class Ids:
    """The ids of a document, and new ones that collide with none of them."""

    def __init__(self, root: Element) -> None:
        self.elements = {element.attrib["id"]: element for element in root.iterfind(".//*[@id]")}
        self._root_id = root.get("id")
        self._numbers = count(1)

    def new(self, kind: str) -> str:
        """An id such as "livboc-path7"."""
        names = (f"livboc-{kind}{number}" for number in self._numbers)
        return next(name for name in names if name not in self.elements and name != self._root_id)
