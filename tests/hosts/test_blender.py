"""The extension, installed from its zip into Blender as a module."""

import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image

from packages import debian_13, examples, package, run
from pictures import assert_same_look, picture

pytestmark = pytest.mark.slow

Blender = Callable[[str], str]

INSTALL = """
import bpy, os
path = os.path.abspath("livboc.zip")
bpy.ops.extensions.package_install_files(filepath=path, repo="user_default")
bpy.ops.wm.save_userpref()
"""
HELPERS = """
import bpy, math
bpy.ops.wm.read_userpref()
bpy.data.batch_remove(bpy.data.objects)
scene = bpy.context.scene

def render(name, frame):
    '''What a camera sees of the 2 units around the origin of `frame`, under an even white light.'''
    bpy.ops.object.camera_add(location=(0, 0, 5))
    scene.camera = camera = bpy.context.object
    camera.parent, camera.data.type, camera.data.ortho_scale = frame, "ORTHO", 2
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = 1, 1, 1, 1
    scene.view_settings.view_transform = "Standard"
    scene.render.engine, scene.render.film_transparent = "CYCLES", True
    scene.cycles.samples, scene.cycles.use_denoising = 32, False
    scene.render.resolution_x, scene.render.resolution_y = 96, 64
    bpy.ops.render.render()
    bpy.data.images["Render Result"].save_render(name)
"""


def run_blender(home: Path, folder: Path, script: str) -> str:
    return run(folder, *debian_13(home, folder), "python3", "-c", script, PYTHONPATH="/opt/bpy")


@pytest.fixture(scope="module")
def home(tmp_path_factory: pytest.TempPathFactory) -> Path:
    home = tmp_path_factory.mktemp("blender")
    shutil.copy(package("livboc-blender-*-linux-x64.zip"), home / "livboc.zip")
    run_blender(home, home, INSTALL)
    return home


@pytest.fixture
def blender(home: Path, folder: Path) -> Blender:
    return lambda script: run_blender(home, folder, HELPERS + script)


def test_the_manuals_example(blender: Blender) -> None:
    check = """
bpy.ops.wm.open_mainfile(filepath="logo.blend")
shapes = bpy.data.objects["logo"].children
assert 4 <= len(shapes) and len({shape.active_material for shape in shapes}) == 4
assert {spline.type for shape in shapes for spline in shape.data.splines} == {"BEZIER"}
import ivboc
print(ivboc.__file__)
"""
    assert "/extensions/" in blender(examples("blender.md", "python")[0] + check)


def glow_with_a_hole() -> Image.Image:
    """A tilted elliptical gradient that fades."""
    y, x = np.mgrid[:64, :96] - np.array([30, 50])[:, None, None]
    offset = np.hypot((x + y) / 75, (x - y) / 45).clip(0, 1)[..., None]
    pixels = (1 - offset) * [255, 230, 40, 255] + offset * [120, 0, 160, 140]
    pixels[10:24, 10:30] = 0
    return Image.fromarray(pixels.round().astype(np.uint8))


@pytest.mark.parametrize("draw", [picture, glow_with_a_hole])
def test_an_import_renders_as_its_picture(blender: Blender, folder: Path, draw: Callable) -> None:
    draw().save(folder / "été.png")
    blender("""
scene.cursor.location = 3, 4, 5
bpy.ops.import_curve.livboc(filepath="été.png")
assert bpy.context.object.name == "été" and bpy.context.object.location[:] == (3, 4, 5)
render("render.png", bpy.context.object)
""")
    assert_same_look(folder / "été.png", folder / "render.png")


@pytest.mark.parametrize("name", ["logo.png", "deep.tif"])
def test_an_image_empty_is_covered_by_its_curves(blender: Blender, folder: Path, name: str) -> None:
    # Blender holds a file of 16 bits as linear floats.
    tifffile.imwrite(folder / "deep.tif", np.asarray(picture()).astype(np.uint16) * 257)
    blender(f"""
bpy.ops.object.empty_add(location=(1, 2, 3), rotation=(1, 0.5, 2))
frame = bpy.context.object
bpy.ops.object.empty_add(type="IMAGE", location=(-1, -2 / 3, 0))
empty = bpy.context.object
empty.parent, empty.scale, empty.empty_display_size = frame, (4, 4, 4), 0.5
empty.data, empty.empty_image_offset = bpy.data.images.load("{folder / name}"), (0, 0)
assert empty.data.is_float == {name == "deep.tif"}
bpy.ops.object.livboc_to_curves(gap=0.0002)
render("render.png", frame)
""")
    assert_same_look(folder / "logo.png", folder / "render.png")


def test_one_undo_takes_it_all_back(blender: Blender) -> None:
    script = """
def counts():
    data = bpy.data
    return [len(kind) for kind in (data.objects, data.curves, data.materials, data.collections)]

bpy.ops.ed.undo_push()
before = counts()
bpy.ops.import_curve.livboc("EXEC_DEFAULT", True, filepath="logo.png")
after = counts()
assert all(more > less for more, less in zip(after, before))
bpy.ops.ed.undo()
assert counts() == before
bpy.ops.ed.redo()
assert counts() == after
print("checked")
"""
    assert "checked" in blender(script)


def test_a_failure_is_explained_and_changes_nothing(blender: Blender, folder: Path) -> None:
    Image.new("RGBA", (8, 8)).save(folder / "blank.png")
    said = blender("""
def fail(operator, **arguments):
    try:
        operator(**arguments)
    except RuntimeError as error:
        print("said", error)

fail(bpy.ops.import_curve.livboc, filepath="gone.png")
fail(bpy.ops.import_curve.livboc, filepath="blank.png")
fail(bpy.ops.import_curve.livboc, filepath="logo.png", palette="#12")
fail(bpy.ops.object.livboc_to_curves)
bpy.ops.object.empty_add(type="IMAGE")
bpy.context.object.data = bpy.data.images.load("logo.png")
bpy.context.object.data.filepath = "moved.png"
fail(bpy.ops.object.livboc_to_curves)
assert not bpy.data.curves
bpy.ops.preferences.addon_disable(module="bl_ext.user_default.livboc")
assert "livboc_to_curves" not in dir(bpy.ops.object)
""")
    messages = [line for line in said.splitlines() if line.startswith("said")]
    causes = "gone.png", "no shape", "palette", "Select a reference", "its image is missing"
    for message, cause in zip(messages, causes, strict=True):
        assert cause in message
