"""The plug-in, unpacked from its zip into GIMP 3."""

import json
from collections.abc import Callable
from pathlib import Path

import pytest
from PIL import Image

import ivboc
from packages import debian_13, examples, package, run
from pictures import PNG, assert_same_look, picture

pytestmark = pytest.mark.slow

Gimp = Callable[[str], str]

HELPERS = """
import json
QUIET = Gimp.RunMode.NONINTERACTIVE
image = Gimp.file_load(QUIET, Gio.File.new_for_path("logo.png"))
(layer,) = image.get_layers()

def call(name, **arguments):
    procedure = Gimp.get_pdb().lookup_procedure(name)
    config = procedure.create_config()
    if "file" in arguments:
        arguments["file"] = Gio.File.new_for_path(arguments["file"])
    else:
        config.set_core_object_array("drawables", [layer])
    for key, value in {"run-mode": QUIET, "image": image, **arguments}.items():
        config.set_property(key.replace("_", "-"), value)
    result = procedure.run(config)
    return None if result.index(0) == Gimp.PDBStatusType.SUCCESS else result.index(1)

def paint_paths(name):
    canvas = Gimp.Layer.new(image, "", image.get_width(), image.get_height(), 1, 100, 0)
    image.insert_layer(canvas, None, 0)
    image.remove_layer(layer)
    for path in reversed(image.get_paths()):
        Gimp.context_set_foreground(Gegl.Color.new(path.get_name().split()[-1]))
        image.select_item(Gimp.ChannelOps.REPLACE, path)
        canvas.edit_fill(Gimp.FillType.FOREGROUND)
    Gimp.file_save(QUIET, image, Gio.File.new_for_path(name))
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory: pytest.TempPathFactory) -> Path:
    home = tmp_path_factory.mktemp("gimp")
    plug_ins = home / ".config/GIMP/3.0/plug-ins"
    plug_ins.mkdir(parents=True)
    run(plug_ins, "unzip", package("livboc-gimp-*-linux-x64.zip"))
    return home


@pytest.fixture
def gimp(home: Path, folder: Path) -> Gimp:
    def run_script(script: str) -> str:
        words = "gimp-console", "-i", "--quit", "--batch-interpreter=python-fu-eval", "-b", script
        return run(folder, *debian_13(home, folder), "timeout", "300", *words)

    return run_script


def test_the_manuals_example(gimp: Gimp, folder: Path) -> None:
    assert " 1: #" in gimp(*examples("gimp.md", "python"))
    assert (folder / "logo.svg").read_text() == ivboc.vectorize(PNG).svg


def test_the_selected_part_of_a_moved_layer_becomes_paths(gimp: Gimp, folder: Path) -> None:
    script = """
image.resize(130, 100, 20, 30)
image.select_rectangle(Gimp.ChannelOps.REPLACE, 50, 0, 80, 100)
image.select_rectangle(Gimp.ChannelOps.SUBTRACT, 90, 0, 40, 50)
assert call("plug-in-livboc-paths", gradients="never", strokes="never") is None
paint_paths("painted.png")
"""
    gimp(HELPERS + script)
    expected = Image.new("RGBA", (130, 100))
    expected.paste(picture(), (20, 30))
    for box in (0, 0, 50, 100), (90, 0, 130, 50):
        expected.paste(0, box)
    expected.save(folder / "expected.png")
    assert_same_look(folder / "expected.png", folder / "painted.png")


def test_the_export_takes_options_and_what_is_visible(gimp: Gimp, folder: Path) -> None:
    script = """
hidden = Gimp.Layer.new(image, "", 96, 64, 1, 100, 0)
hidden.fill(Gimp.FillType.WHITE)
hidden.set_visible(False)
image.insert_layer(hidden, None, 0)
assert call("file-livboc-svg-export", file="été.svg", detail=6.5, max_paths=3) is None
assert len(image.get_layers()) == 2
"""
    gimp(HELPERS + script)
    assert (folder / "été.svg").read_text() == ivboc.vectorize(PNG, detail=6.5, max_paths=3).svg


def test_every_mode_and_depth(gimp: Gimp, folder: Path) -> None:
    script = """
original = image
for name, convert in {
    "float": lambda: image.convert_precision(Gimp.Precision.FLOAT_LINEAR),
    "indexed": lambda: image.convert_indexed(0, 0, 255, False, False, ""),
    "grey": lambda: image.convert_grayscale(),
}.items():
    image = original.duplicate()
    assert convert()
    assert call("file-livboc-svg-export", file=name + ".svg") is None
    Gimp.file_save(QUIET, image, Gio.File.new_for_path(name + ".png"))
"""
    gimp(HELPERS + script)
    for name in "float", "indexed", "grey":
        run(folder, "inkscape", f"{name}.svg", "-o", "drawn.png", HOME=folder)
        assert_same_look(
            folder / ("logo.png" if name == "float" else f"{name}.png"), folder / "drawn.png"
        )


def test_a_failure_is_explained_and_changes_nothing(gimp: Gimp, folder: Path) -> None:
    script = """
said = [call("plug-in-livboc-paths", palette="#12")]
said.append(call("file-livboc-svg-export", file="gone/a.svg"))
image.resize(200, 64, 0, 0)
for x in 150, 94:
    image.select_rectangle(Gimp.ChannelOps.REPLACE, x, 0, 9, 4)
    said.append(call("plug-in-livboc-paths"))
assert not image.get_paths()
with open("said.json", "w") as file:
    json.dump(said, file)
"""
    gimp(HELPERS + script)
    causes = "palette", "gone/a.svg", "the selection lies outside the layer", "no shape was found"
    for message, cause in zip(json.loads((folder / "said.json").read_text()), causes, strict=True):
        assert message.startswith("Cannot vectorize: ")
        assert cause in message
