"""Builds the group of paths that looks as an <image> does, and puts it into the document."""

from __future__ import annotations

import re
from dataclasses import asdict

from lxml import etree
from lxml.etree import _Element as Element

from ivboc import Scene
from livboc_document import INKSCAPE, SODIPODI, SVG, XLINK, Ids
from livboc_placement import Box, place

# The attributes that say which picture an <image> shows and where. The group takes all others.
_PICTURE_ATTRIBUTES = {
    *("x", "y", "width", "height", "preserveAspectRatio", "href"),
    *(XLINK + "href", SODIPODI + "absref", INKSCAPE + "svg-dpi"),
}
# A bitmap ignores these properties where it inherits them. Its paths must do the same.
_PATH_STYLE = {"fill-opacity": "1", "fill-rule": "nonzero", "stroke": "none"}
_STROKE_STYLE = {
    **{"stroke-opacity": "1", "stroke-linecap": "butt", "stroke-linejoin": "miter"},
    **{"stroke-miterlimit": "4", "stroke-dasharray": "none", "paint-order": "normal"},
}
_LAYER_STYLE = "marker-start:none;marker-mid:none;marker-end:none"
# Effects that are measured on the bounding box unless this attribute says otherwise.
_BOX_UNITS_BY_DEFAULT = {SVG + "mask": "maskUnits", SVG + "filter": "filterUnits"}
_REFERENCE = re.compile(r"""url\(\s*["']?#([^"')\s]+)""")


def build_group(
    image: Element, style: str, scene: Scene, ids: Ids
) -> tuple[Element, list[Element]]:
    """The group, and what it needs in <defs>. `style` is the bitmap's, style sheets included."""
    placement = place(image, scene.width, scene.height)
    drawing = etree.fromstring(scene.svg.encode(), etree.XMLParser(huge_tree=True))
    definitions = drawing.findall(f"{SVG}defs/*")
    _rename(drawing, ids)

    kept = {name: value for name, value in image.items() if name not in _PICTURE_ATTRIBUTES}
    group = etree.Element(SVG + "g", kept | {"id": ids.new("g"), "style": style})
    for text in image.iterchildren(SVG + "title", SVG + "desc"):
        etree.SubElement(group, text.tag).text = text.text
    if _depends_on_bounding_box(group, ids):
        # A bitmap's box includes its transparent margins, and a group's would not.
        frame = _rectangle(group, placement.frame)
        frame.attrib.update({"style": "fill:none;stroke:none", INKSCAPE + "label": "Bitmap frame"})

    picture = placement.picture
    scale_x, scale_y = picture.width / scene.width, picture.height / scene.height
    matrix = ",".join(map(_number, (scale_x, 0, 0, scale_y, picture.x, picture.y)))
    layer_attributes = {"transform": f"matrix({matrix})", "style": _LAYER_STYLE}
    if placement.cropped:
        clip = etree.Element(SVG + "clipPath", id=ids.new("clipPath"))
        _rectangle(clip, _in_pixels(placement.frame, picture, scale_x))
        definitions.append(clip)
        layer_attributes["clip-path"] = f"url(#{clip.get('id')})"
    layers = drawing.findall(SVG + "g")
    if not layers:
        # Shapes without layers still need a group that places them.
        layers = [etree.Element(SVG + "g")]
        layers[0].extend(shape for shape in list(drawing) if shape.tag != SVG + "defs")
    for layer in layers:
        # An Inkscape layer inside a group would keep the group from being picked as one object.
        layer.attrib.pop(INKSCAPE + "groupmode", "")
        layer.attrib.update(layer_attributes)
        for shape in layer:
            _move_paint_to_style(shape)
        group.append(layer)
    return group, definitions


def insert_group(
    image: Element, group: Element, definitions: list[Element], *, keep_original: bool
) -> None:
    """Puts the group just above the bitmap, or in its place."""
    root = image.getroottree().getroot()
    if definitions:
        defs = root.find(SVG + "defs")
        (etree.SubElement(root, SVG + "defs") if defs is None else defs).extend(definitions)
    image.addnext(group)
    if not keep_original:
        next(image.iterancestors()).remove(image)
        # With the bitmap's id, the group inherits its clones and the rules that style it.
        group.attrib["id"] = image.get("id", group.attrib["id"])


def _rename(drawing: Element, ids: Ids) -> None:
    """Gives the drawing's gradients ids that are new to the document."""
    renamed = {}
    for element in drawing.iterfind(".//*[@id]"):
        new = ids.new(etree.QName(element).localname)
        renamed[f"url(#{element.get('id')})"] = f"url(#{new})"
        element.set("id", new)
    for element in drawing.iter():
        element.attrib.update({key: renamed[old] for key, old in element.items() if old in renamed})


def _move_paint_to_style(shape: Element) -> None:
    """Unlike an attribute, a style outranks the document's style sheets."""
    names = [name for name in shape.attrib if name.startswith(("fill", "stroke"))]
    defaults = _PATH_STYLE | (_STROKE_STYLE if "stroke" in names else {})
    style = defaults | {name: shape.attrib.pop(name) for name in names}
    shape.set("style", ";".join(f"{name}:{value}" for name, value in sorted(style.items())))


def _depends_on_bounding_box(group: Element, ids: Ids) -> bool:
    texts = (group.get(name, "") for name in ("style", "clip-path", "mask", "filter"))
    for name in _REFERENCE.findall(" ".join(texts)):
        effect = ids.elements.get(name)
        if effect is not None:
            units = _BOX_UNITS_BY_DEFAULT.get(str(effect.tag))
            if "objectBoundingBox" in effect.values() or (units and units not in effect.attrib):
                return True
    return False


def _in_pixels(box: Box, picture: Box, scale: float) -> Box:
    lengths = box.x - picture.x, box.y - picture.y, box.width, box.height
    return Box(*(length / scale for length in lengths))


def _rectangle(parent: Element, box: Box) -> Element:
    sides = {name: _number(value) for name, value in asdict(box).items()}
    return etree.SubElement(parent, SVG + "rect", sides)


def _number(value: float) -> str:
    # Nine digits place the far corner of the largest bitmap to a thousandth of a pixel.
    return f"{value:.9g}"
