"""In real Inkscape, a bitmap becomes paths and the page looks as it did."""

import re
from pathlib import Path
from urllib.parse import quote

import pytest
from PIL import ExifTags, Image, ImageDraw

from drawings import FRAME, document, embed, image
from host import Inkscape
from pictures import PNG, encode, picture

LABEL = "{http://www.inkscape.org/namespaces/inkscape}label"
GROUP_MODE = "{http://www.inkscape.org/namespaces/inkscape}groupmode"

TALL_FRAME = 'x="70" width="70" height="160"'
BODIES = {
    "stretched": image('x="20" y="10" width="150" height="200" preserveAspectRatio="none"'),
    "no position": image('width="240" height="160"'),
    "no size": image('x="50" y="60"'),
    "no height": image('x="50" y="60" width="192"'),
    "units": image('x="10mm" y="0.5in" width="150pt" height="4cm"'),
    "percentages": image('x="10%" y="20%" width="80%" height="50%"'),
    "nested viewport": '<svg x="20" width="200" height="200" viewBox="0 0 50 50">'
    + image('y="10%" width="100%" height="60%"')
    + "</svg>",
    "transforms": '<g transform="translate(260 10) rotate(20)">'
    + image(f'{FRAME} transform="matrix(-.9 .1 .2 1.1 0 0)"')
    + "</g>",
    "clip": '<clipPath id="c"><circle cx="120" cy="100" r="50"/></clipPath>'
    + image(f'{FRAME} clip-path="url(#c)" transform="rotate(10)"'),
    "clip and slice": '<clipPath id="c"><circle cx="100" cy="100" r="70"/></clipPath>'
    + image(f'{TALL_FRAME} preserveAspectRatio="xMidYMid slice" clip-path="url(#c)"'),
    "mask": '<mask id="m"><circle cx="120" cy="100" r="50" fill="#aaa"/></mask>'
    + image(f'{FRAME} mask="url(#m)"'),
    "filter": '<filter id="f"><feOffset dx="-40"/></filter>'
    + image(f'{FRAME} style="filter:url(#f)"'),
    "opacity": image(f'{FRAME} style="opacity:0.5"'),
    "inherited paint": '<g style="stroke:#000;stroke-width:9;fill-opacity:.2">' + image() + "</g>",
    "style sheet": "<style>image{opacity:.5} g *{fill:#0f0;stroke:#000;stroke-dasharray:2}</style>"
    + image(),
    "clone": image('width="144" height="96"') + '<use xlink:href="#pick" x="140" y="120"/>',
}


@pytest.mark.parametrize("case", BODIES)
def test_the_page_looks_the_same(inkscape: Inkscape, case: str) -> None:
    outcome = inkscape.vectorize(document(BODIES[case]))
    assert outcome.root.find(".//{*}image") is None
    outcome.assert_same_look()


def test_the_controls_reach_the_library(inkscape: Inkscape) -> None:
    dialog = {
        "palette": "#000,#f00,#fc0,#08f",
        "layout": "cutout",
        "group": "none",
        "min_size": "2",
    }
    root = inkscape.vectorize(document(image()), **dialog).root
    fills = {
        re.findall("fill:(#\\w+)", path.attrib["style"])[0] for path in root.iterfind(".//{*}path")
    }
    assert fills == {"#000", "#f00", "#fc0", "#08f"}


def test_dots_become_a_pattern_that_looks_the_same(inkscape: Inkscape) -> None:
    dots = Image.new("RGB", (1536, 1024), "#fd6")
    for x in range(20, 1536, 102):
        for y in range(20, 1024, 102):
            ImageDraw.Draw(dots).ellipse((x, y, x + 60, y + 60), fill="#137")
    href = embed(encode(dots.reduce(8)))
    outcome = inkscape.vectorize(document(image(f'{FRAME} transform="rotate(8)"', href)))
    assert len(outcome.root.findall(".//{*}pattern")) == 1
    outcome.assert_same_look()


def test_a_colour_profile_is_ignored_as_inkscape_ignores_it(inkscape: Inkscape) -> None:
    wide = Path("/usr/share/color/icc/ghostscript/rommrgb.icc").read_bytes()
    href = embed(encode(picture(), icc_profile=wide))
    inkscape.vectorize(document(image(href=href))).assert_same_look()


@pytest.mark.parametrize("fit", ["meet", "slice"])
def test_every_alignment_in_wide_and_tall_frames(inkscape: Inkscape, fit: str) -> None:
    sides = "Min", "Mid", "Max"
    rules = [f"x{across}Y{down} {fit}" for across in sides for down in sides]
    images = (
        image(f'x="{x}" y="{130 * row}" {size} preserveAspectRatio="{rule}"', name=f"i{row}-{x}")
        for row, rule in enumerate(rules)
        for x, size in ((0, 'width="180" height="70"'), (200, 'width="90" height="120"'))
    )
    body = f'<g id="pick">{"".join(images)}</g>'
    outcome = inkscape.vectorize(document(body, 'width="300" height="1170"'), preset="fast")
    assert outcome.root.find(".//{*}image") is None
    outcome.assert_same_look()


@pytest.mark.parametrize(("units", "frames"), [("objectBoundingBox", 1), ("userSpaceOnUse", 0)])
def test_a_clip_on_the_bounding_box_keeps_the_bitmaps_box(
    inkscape: Inkscape, units: str, frames: int
) -> None:
    # Inkscape 1.2 draws nothing through such a clip, so there is no look to compare.
    clip = f'<clipPath id="c" clipPathUnits="{units}"><rect width=".5" height=".7"/></clipPath>'
    group = inkscape.vectorize(document(clip + image(f'{FRAME} clip-path="url(#c)"'))).find("pick")
    assert group.get("clip-path") == "url(#c)"
    sides = "x", "y", "width", "height"
    boxes = [" ".join(f'{s}="{rect.get(s)}"' for s in sides) for rect in group.iterfind("{*}rect")]
    assert boxes == [FRAME] * frames


def test_a_page_in_millimetres(inkscape: Inkscape) -> None:
    size = 'width="80mm" height="60mm" viewBox="0 0 80 60"'
    outcome = inkscape.vectorize(document(image('x="10" y="5" width="60" height="40"'), size))
    assert outcome.root.find(".//{*}image") is None
    outcome.assert_same_look()


def test_a_turned_jpeg(inkscape: Inkscape) -> None:
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    jpeg = encode(picture().convert("RGB"), "JPEG", quality=95, exif=exif)
    # The turned picture fills this frame. Inkscape 1.4 would paint any room that it left.
    frame = 'x="30" y="20" width="128" height="192"'
    outcome = inkscape.vectorize(document(image(frame, embed(jpeg, "jpeg"))))
    assert outcome.root.find(".//{*}image") is None
    outcome.assert_same_look()


@pytest.mark.parametrize("name", ["été 絵.png", "50% #1? a&b's+.png", "sub/a%20b.png"])
def test_a_link_with_any_characters(inkscape: Inkscape, name: str) -> None:
    path = inkscape.folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(PNG)
    outcome = inkscape.vectorize(document(image(href=quote(name))))
    assert outcome.root.find(".//{*}image") is None
    outcome.assert_same_look()


def test_the_group_takes_the_place_and_the_name_of_the_bitmap(inkscape: Inkscape) -> None:
    bitmap = image(f'{FRAME} inkscape:label="Été &lt;1&gt;"')
    bitmap = bitmap.replace("/>", "><title>A &amp; B</title></image>")
    under = '<rect id="under" width="300" height="120" fill="#88f"/>'
    over = '<circle id="over" cx="150" cy="100" r="30" fill="#080"/>'
    outcome = inkscape.vectorize(document(f'<g id="parent">{under}{bitmap}{over}</g>'))
    outcome.assert_same_look()
    assert [child.get("id") for child in outcome.find("parent")] == ["under", "pick", "over"]
    group = outcome.find("pick")
    assert (group.get(LABEL), group.findtext("{*}title")) == ("Été <1>", "A & B")
    layers = group.findall("{*}g")
    assert layers
    for layer in layers:
        assert layer.get(LABEL)
        assert layer.get(GROUP_MODE) is None
        assert len(layer) > 0


def test_only_selected_bitmaps_change_and_ids_never_collide(inkscape: Inkscape) -> None:
    flipped = embed(encode(picture().transpose(Image.Transpose.ROTATE_180)))
    blank = embed(encode(Image.new("RGBA", (8, 8))))
    taken = "".join(
        f'<linearGradient id="{name}"><stop stop-color="#0f0"/></linearGradient>'
        for name in ("g0", "livboc-linearGradient1")
    )
    body = (
        taken
        + image('width="144" height="96"', name="first")
        + '<g id="group"><g>'
        + image('x="150" width="144" height="96"', flipped, "inner")
        + "</g>"
        + image(href=blank, name="blank")
        + "</g>"
        + image('y="120" width="144" height="96"', flipped, "later")
        + image('x="150" y="120" width="144" height="96"', name="unselected")
    )
    outcome = inkscape.vectorize(document(body), "first,group", "later")
    outcome.assert_same_look()
    assert [e.get("id") for e in outcome.root.iterfind(".//{*}image")] == ["blank", "unselected"]
    styles = " ".join(shape.attrib["style"] for shape in outcome.root.iterfind(".//*[@style]"))
    for name in re.findall(r"url\(#(.*?)\)", styles):
        assert len(outcome.find(name).findall("{*}stop")) > 1


def test_keeping_the_original_puts_the_paths_just_above_it(inkscape: Inkscape) -> None:
    body = f'<g id="parent">{image()}<rect id="over" width="80" height="80"/></g>'
    outcome = inkscape.vectorize(document(body), keep_original="true", detail="6.5")
    outcome.assert_same_look()
    original, group, over = outcome.find("parent")
    assert (original.get("id"), over.get("id")) == ("pick", "over")
    assert original.tag.endswith("image")
    assert group.find(".//{*}path") is not None
