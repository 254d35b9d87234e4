"""Finds the picture that an <image> embeds or links to."""

from __future__ import annotations

import base64
import binascii
import os
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote_to_bytes

from lxml.etree import _Element as Element

from livboc_document import SODIPODI, XLINK, UnusableBitmapError

# One letter before the colon is a Windows drive.
_URL = re.compile(r"[a-z][a-z0-9+.-]+://|[/\\]{2}", re.IGNORECASE)
# A file URL up to its path. Windows has a slash before the drive that is no part of the path.
_LOCAL_FILE = re.compile(r"file:(//(localhost)?(?=/)|(?!//))(/(?=[a-z]:))?", re.IGNORECASE)


def picture_of(image: Element, folders: Sequence[Path]) -> bytes | Path:
    """The embedded bytes, or the linked file. A relative link is tried in each of `folders`."""
    href = (image.get(XLINK + "href") or image.get("href") or "").strip()
    if not href:
        raise UnusableBitmapError("it neither embeds a picture nor links to one")
    if href.lower().startswith("data:"):
        return _embedded(href)
    return _linked(href, image.get(SODIPODI + "absref"), folders)


def _embedded(href: str) -> bytes:
    header, _, payload = href.partition(",")
    data = unquote_to_bytes(payload)
    if not header.lower().endswith(";base64"):
        return data
    try:
        # The decoder skips white space and surplus padding, but needs what some writers omit.
        return base64.b64decode(data + b"==")
    except binascii.Error:
        raise UnusableBitmapError("the embedded picture is cut short or damaged") from None


def _linked(href: str, last_known: str | None, folders: Sequence[Path]) -> Path:
    prefix = _LOCAL_FILE.match(href)
    link = href[prefix.end() :] if prefix else href
    decoded = os.fsdecode(unquote_to_bytes(link))
    if _URL.match(decoded):
        raise UnusableBitmapError(
            f"{href} is a remote link, which is never fetched; embed it first"
        )
    # A link should be percent-encoded, but one that was typed may hold a literal "%20".
    candidates = [folder / name for name in (decoded, link) for folder in folders]
    if last_known and not _URL.match(last_known):
        candidates.append(Path(last_known))
    # Unlike `Path.is_file`, this takes a name that the system refuses for a missing file.
    found = next(filter(os.path.isfile, candidates), None)
    if found is None:
        raise UnusableBitmapError(f"the linked file {decoded} is missing")
    return found
