"""What the script hands to Inkscape: a document and silence, or one message and no document."""

import shutil
import socket
from pathlib import Path
from urllib.parse import quote
from xml.etree import ElementTree

import pytest
from PIL import Image

from drawings import FRAME, document, embed, image
from host import Inkscape
from pictures import PNG, encode


def refusal(inkscape: Inkscape, body: str, *words: str) -> str:
    done = inkscape.run_script(document(body), *words)
    assert done.returncode != 0
    # With no output, Inkscape keeps the document as it is.
    assert done.stdout == ""
    (message,) = done.stderr.splitlines()
    return message


def result(inkscape: Inkscape, body: str, *words: str) -> str:
    done = inkscape.run_script(document(body), "--id=pick", *words)
    assert (done.returncode, done.stderr) == (0, "")
    root = ElementTree.fromstring(done.stdout)
    assert root.find(".//{*}image") is None
    assert root.find(".//*[@id='pick']//{*}path") is not None
    return done.stdout


@pytest.mark.parametrize("words", [[], ["--id=box"]])
def test_no_bitmap_is_selected(inkscape: Inkscape, words: list[str]) -> None:
    message = refusal(inkscape, image() + '<rect id="box"/>', *words)
    assert message == "Select a bitmap, or a group that holds one."


FAULTS = {
    "the linked file gone été.png is missing": image(href=quote("gone été.png")),
    "words.png: not a picture": image(href="words.png"),
    "the PNG file is cut short": image(href=embed(PNG[:200])),
    "the file is empty": image(href=embed(b"")),
    "cut short or damaged": image(href="data:image/png;base64,iVBOR"),
    "neither embeds a picture nor links to one": image(href=""),
    "no width or no height": image('width="0" height="10"'),
    'width="3em" is neither': image('width="3em" height="10"'),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_one_bad_bitmap_is_named_and_nothing_changes(inkscape: Inkscape, cause: str) -> None:
    (inkscape.folder / "words.png").write_text("some words")
    message = refusal(inkscape, image(name="good") + FAULTS[cause], "--id=good", "--id=pick")
    assert message.startswith('Cannot vectorize the bitmap "pick": ')
    assert cause in message


def test_a_blank_bitmap_is_explained(inkscape: Inkscape) -> None:
    blank = image(href=embed(encode(Image.new("RGBA", (8, 8)))))
    assert "no shape was found in it" in refusal(inkscape, blank, "--id=pick")


def test_the_library_checks_the_options(inkscape: Inkscape) -> None:
    for word in "--preset=quick", "--detail=11", "--max-paths=-1":
        name, value = word.removeprefix("--").split("=")
        message = refusal(inkscape, image(), "--id=pick", word)
        assert f"{name} must be" in message
        assert f'not "{value}"' in message


def test_a_remote_link_is_never_fetched(inkscape: Inkscape) -> None:
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        link = f"http://127.0.0.1:{server.getsockname()[1]}/a.png"
        assert f"{link} is a remote link" in refusal(inkscape, image(href=link), "--id=pick")
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_missing_library_is_explained(profile: Path, tmp_path: Path) -> None:
    broken = tmp_path / "profile"
    shutil.copytree(profile, broken, ignore=shutil.ignore_patterns("*.so"))
    message = refusal(Inkscape(broken, tmp_path), image(), "--id=pick")
    assert message.startswith("Cannot load the LIVBOC library: ")


def test_every_way_to_name_the_picture(inkscape: Inkscape, monkeypatch: pytest.MonkeyPatch) -> None:
    saved = inkscape.folder / "saved"
    saved.mkdir()
    path = saved / "a%20b.png"
    path.write_bytes(PNG)
    monkeypatch.setenv("DOCUMENT_PATH", str(saved / "drawing.svg"))
    bodies = [
        image(href=path.as_uri()),
        image(href=path.as_uri().replace("file://", "file://localhost")),
        image(href=str(path)),
        image(href="saved/a%2520b.png"),
        image(href="a%2520b.png"),
        image(f'{FRAME} sodipodi:absref="{path}"', href="moved.png"),
        image(href="data:image/png," + quote(PNG)),
        image().replace("=&#10;", "").replace("xlink:href", "href"),
    ]
    assert len({result(inkscape, body) for body in bodies}) == 1


def test_a_spent_time_limit_still_gives_paths(inkscape: Inkscape) -> None:
    assert "<path" in result(inkscape, image(), "--time-limit=0")


def test_the_rest_of_the_document_is_left_as_it_is(inkscape: Inkscape) -> None:
    rest = "<!-- été --><style>svg|text{fill:red}</style><text>絵 &amp; <tspan>co</tspan></text>"
    assert rest in result(inkscape, rest + image())


@pytest.mark.parametrize(
    "sheet",
    [
        "@font-face{font-family:A;src:url(a.woff)} @media print{rect{fill:red}}",
        "@import url(other.css);",
        "a:hover, p::before, :is(a, b), rect:nth-of-type(2){fill:red}",
        "svg|rect, *|text, [inkscape|label]{fill:red}",
        "rect{fill} 1 > {;} }",
        "",
    ],
)
def test_styles_that_inkex_cannot_follow_do_no_harm(inkscape: Inkscape, sheet: str) -> None:
    style = "image-rendering:pixelated;;-x-odd:1;opacity:50%"
    bitmap = image(f'{FRAME} style="{style}" fill="none of these" opacity="" mask="url(#gone)"')
    root = ElementTree.fromstring(result(inkscape, f"<style>{sheet}</style>{bitmap}"))
    assert root.find(".//*[@id='pick']").get("style") == style


def test_a_kept_original_is_left_as_it_is(inkscape: Inkscape) -> None:
    body = image(f'{FRAME} style="image-rendering:pixelated"') + image(name="plain")
    words = "--id=pick", "--id=plain", "--keep-original=true"
    pages = document(body), inkscape.run_script(document(body), *words).stdout
    before, after = (ElementTree.fromstring(page).findall("{*}image") for page in pages)
    assert [e.attrib for e in after] == [e.attrib for e in before]


def test_a_picture_beyond_the_xml_parsers_usual_limit(inkscape: Inkscape) -> None:
    padded = PNG + bytes(12_000_000)
    assert result(inkscape, image(href=embed(padded))) == result(inkscape, image())
