"""The module, from the wheel that `make test-packages` installs."""

import io
import os
import pickle
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import ivboc
from ivboc import dialog
from packages import examples, package, run
from pictures import PNG, assert_same_look, encode, picture

LIVBOC = Path(sys.executable).with_name("livboc")


def test_the_wheel_runs_the_manuals_example_with_no_other_package(folder: Path) -> None:
    run(folder, sys.executable, "-m", "venv", "--without-pip", "own")
    python, wheel = folder / "own/bin/python", package("ivboc-*-manylinux_2_28_x86_64.whl")
    run(folder, sys.executable, "-m", "pip", "--python", python, "install", "--no-index", wheel)
    assert "solid #" in run(folder, python, "-c", examples("python.md", "python")[0])
    svg = run(folder, "own/bin/livboc", "logo.png", "-o-", "--detail=6", "--max-paths=20")
    assert (folder / "logo.svg").read_text() == svg
    assert run(folder, LIVBOC, "--version").split() == ["livboc", ivboc.version()]


def test_every_kind_of_picture_gives_the_commands_bytes(folder: Path) -> None:
    path = (folder / "logo.png").rename(folder / "été 絵.png")
    expected = run(folder, LIVBOC, path, "-o-", "--max-paths=3")
    array = np.asarray(picture())
    pictures = [
        *(path, str(path), PNG, bytearray(PNG), memoryview(PNG), ivboc.Bitmap(PNG)),
        *(picture(), Image.open(path), ivboc.Rgba(array.tobytes(), 96, 64)),
        *(array, np.asfortranarray(array), array / 255, array.astype(">u2") * 257),
    ]
    for one in pictures:
        assert ivboc.vectorize(one, max_paths=3, seed=None).svg == expected, type(one)


@pytest.mark.parametrize("mode", ["1", "L", "LA", "RGB"])
def test_an_array_with_fewer_channels(mode: str) -> None:
    image = picture().convert(mode, dither=Image.Dither.NONE)
    assert ivboc.vectorize(np.asarray(image)).svg == ivboc.vectorize(encode(image)).svg


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_a_pillow_image_is_not_turned_by_its_exif_data(kind: str) -> None:
    exif = Image.Exif()
    exif[274] = 6
    image = Image.open(io.BytesIO(encode(picture().convert("RGB"), kind, exif=exif)))
    assert ivboc.vectorize(image).svg == ivboc.vectorize(np.asarray(image)).svg


def test_a_pillow_image_keeps_its_transparent_colour() -> None:
    image = Image.new("RGB", (40, 30), "white")
    image.paste("red", (10, 10, 20, 20))
    data = encode(image, transparency=(255, 255, 255))
    drawing = ivboc.vectorize(Image.open(io.BytesIO(data)))
    assert drawing.svg == ivboc.vectorize(data).svg != ivboc.vectorize(image).svg


@pytest.mark.parametrize(
    ("mode", "kind"),
    [*((mode, "PNG") for mode in ("P", "L", "RGB", "RGBA", "I;16")), ("CMYK", "TIFF")],
)
def test_a_pillow_image_is_traced_as_its_file_is(mode: str, kind: str) -> None:
    deep = Image.fromarray(np.asarray(picture().convert("L")).astype(np.uint16) * 257)
    data = encode(deep if mode == "I;16" else picture().convert(mode), kind, dpi=(300, 300))
    drawing = ivboc.vectorize(Image.open(io.BytesIO(data)), width="file")
    assert drawing.svg == ivboc.vectorize(data, width="file").svg
    assert drawing.width_mm == pytest.approx(96 / 300 * 25.4, abs=0.01)


@pytest.mark.parametrize("name", ["a.svg", "a.PDF", "a.eps", "a.dxf", "a.png"])
def test_saving_gives_the_commands_file(folder: Path, name: str) -> None:
    run(folder, LIVBOC, "logo.png", "-o", f"by-command-{name}", "--palette=#000,#f00,#08f")
    ivboc.vectorize(PNG, palette=["#000", "#f00", "#08f"]).save(folder / name)
    assert (folder / name).read_bytes() == (folder / f"by-command-{name}").read_bytes()


def test_saving_refuses_an_extension_that_it_cannot_honour(folder: Path) -> None:
    with pytest.raises(ivboc.OptionError, match=r'format must be one of .*, not "jpg"'):
        ivboc.vectorize(PNG).save(folder / "a.jpg")
    assert not (folder / "a.jpg").exists()


def test_the_layers_hold_the_drawing(folder: Path) -> None:
    def element(path: ivboc.Path) -> str:
        data = ""
        for contour in path.contours:
            knots = contour.knots + contour.knots[: contour.closed]
            points = [f"{x},{y}" for knot in knots for x, y in knot][1:-1]
            data += f"M{points[0]}C{' '.join(points[1:])}"
        fill = path.fill.stops[0].hex if path.fill else "none"
        if pen := path.stroke:
            return f"""<path d="{data}" fill="{fill}" stroke="{pen.paint.stops[0].hex}"
                stroke-width="{pen.width}"
                stroke-linecap="{pen.cap}" stroke-linejoin="{pen.join}"/>"""
        return f'<path d="{data}" fill="{fill}"/>'

    drawing = ivboc.vectorize(PNG, gradients="never", strokes="always")
    drawing.save(folder / "whole.svg")
    layers = drawing.layers
    paths = [path for layer in layers for path in layer.paths]
    assert {contour.closed for path in paths for contour in path.contours} == {False, True}
    svg = f'<svg width="96" height="64">{"".join(map(element, paths))}</svg>'
    (folder / "own.svg").write_text(svg)
    run(folder, "inkscape", "own.svg", "whole.svg", "--export-type=png", HOME=folder)
    assert_same_look(folder / "whole.png", folder / "own.png")
    assert pickle.loads(pickle.dumps(layers)) == layers


def test_a_blank_picture_has_no_layers() -> None:
    drawing = ivboc.vectorize(np.zeros((5, 7, 4), np.uint8))
    assert (drawing.width, drawing.height, drawing.layers) == (7, 5, ())


def test_masks_name_the_layers_in_every_format(folder: Path) -> None:
    y, x = np.mgrid[:64, :96]
    ball = np.hypot(x - 34.5, y - 40.5) < 17
    Image.fromarray(ball).save(folder / "ball.png")
    for mask in ball, ball.astype(np.uint8), Image.fromarray(ball), folder / "ball.png":
        drawing = ivboc.vectorize(PNG, masks={"ball": mask, "nothing": ball & ~ball})
        assert [layer.name for layer in drawing.layers] == ["Background", "ball"]
        assert drawing.svg == run(folder, LIVBOC, "logo.png", "-o-", "--masks=ball.png")
    drawing.save(folder / "saved.eps")
    expected = run(folder, LIVBOC, "logo.png", "-o-", "--format=eps", "--masks=ball.png")
    assert (folder / "saved.eps").read_text() == expected


def test_jupyter_gets_a_picture() -> None:
    drawing = ivboc.vectorize(PNG)
    assert drawing._repr_svg_() == drawing.svg
    assert 'src="data:image/svg+xml;base64,' in drawing._repr_html_()


FAULTS = [
    ("gone.png", {}, ivboc.ReadError, "gone.png: "),
    ("a\0b", {}, ivboc.ArgumentError, "NUL"),
    (b"words", {}, ivboc.PictureError, "not a picture"),
    (ivboc.Rgba(b"1234", 2, 2), {}, ivboc.PictureError, "."),
    (ivboc.Rgba(b"1234", -1, 1), {}, ivboc.PictureError, "."),
    (Image.new("RGB", (0, 4)), {}, ivboc.PictureError, "no pixels"),
    (Image.new("F", (4, 4)), {}, ivboc.PictureError, "which value is white"),
    (np.zeros((0, 4)), {}, ivboc.PictureError, "."),
    (np.zeros((3, 8, 8)), {}, ivboc.PictureError, r"not \(3, 8, 8\)"),
    (np.zeros((4, 4), np.int64), {}, ivboc.PictureError, "not int64"),
    (np.full((4, 4), 255.0), {}, ivboc.PictureError, "from 0 to 1"),
    (np.full((4, 4), np.nan), {}, ivboc.PictureError, "from 0 to 1"),
    (PNG, {"detail": 11}, ivboc.OptionError, "detail must be"),
    (PNG, {"colours": 3}, ivboc.OptionError, 'unknown option "colours"'),
    (PNG, {"palette": "\udcff.gpl"}, ivboc.ArgumentError, "not UTF-8"),
    (PNG, {"masks": {"a": np.ones((4, 4))}}, ivboc.OptionError, "has 4 x 4 pixels"),
    (PNG, {"masks": {"a\n": PNG}}, ivboc.OptionError, "a line of text"),
    (PNG, {"masks": [PNG]}, TypeError, "not list"),
    (7, {}, TypeError, "not int"),
]


@pytest.mark.parametrize("fault", FAULTS, ids=range(len(FAULTS)))
def test_bad_input_raises_its_own_kind_of_error(fault: tuple) -> None:
    one, options, kind, words = fault
    with pytest.raises(kind, match=words):
        ivboc.vectorize(one, **options)


def test_progress_comes_on_the_calling_thread() -> None:
    calls = []
    ivboc.vectorize(PNG, progress=lambda _, done: calls.append((threading.get_ident(), done)))
    assert calls == sorted(calls)
    assert {thread for thread, _ in calls} == {threading.get_ident()}
    assert calls[-1][1] == 1


@pytest.mark.parametrize("by_signal", [False, True])
def test_a_run_is_stopped(monkeypatch: pytest.MonkeyPatch, by_signal: bool) -> None:
    outcomes, started = [], threading.Event()

    class Watched(ThreadPoolExecutor):
        def submit(self, *arguments: object) -> object:
            outcomes.append(super().submit(*arguments))
            return outcomes[-1]

    def progress(_stage: str, _fraction: float) -> None:
        started.set()
        if not by_signal:
            raise KeyboardInterrupt

    monkeypatch.setattr(ivboc._run, "ThreadPoolExecutor", Watched)
    if by_signal:
        # A shell's background job starts with this signal ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        # This thread runs only if the GIL is free.
        threading.Thread(
            target=lambda: started.wait() and os.kill(os.getpid(), signal.SIGINT)
        ).start()
    noise = np.random.default_rng(0).random((1000, 1000, 3))
    with pytest.raises(KeyboardInterrupt):
        ivboc.vectorize(noise, progress=progress, preset="paper")
    assert str(outcomes[0].exception(timeout=0)) == "cancelled"


def test_threads_share_a_bitmap() -> None:
    bitmap = ivboc.Bitmap(PNG)
    with ThreadPoolExecutor(8) as pool:
        drawings = set(pool.map(lambda n: ivboc.vectorize(bitmap, threads=n).svg, range(1, 9)))
    assert drawings == {ivboc.vectorize(PNG).svg}


def test_a_dialog_left_alone_gives_the_defaults() -> None:
    values = {name: field.default for name, field in dialog.fields().items()}
    assert dialog.settings(values) == {name: ivboc.options()[name].default for name in values}
    zeros = {"detail": 0.0, "colors": 10, "trap": "0.00", "palette": " ", "time-limit": 0.5}
    assert dialog.settings(zeros) == zeros | {"trap": "none", "palette": "any"}
    assert dialog.settings({"background": ""}) == {"background": "keep"}
