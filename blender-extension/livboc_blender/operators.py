"""The two commands. Each traces before it changes anything, and is one step of the history."""

from pathlib import Path

import bpy
from bpy.props import FloatProperty, StringProperty
from bpy_extras.io_utils import ImportHelper
from mathutils import Matrix, Vector

import ivboc

from . import fields
from .curves import add_curves
from .pixels import pixels_of


class _Tracing:
    """What the operators share."""

    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012  # Blender wants a set.
    __annotations__ = fields.properties() | {
        "gap": FloatProperty(
            name="Gap",
            description="How far a shape lies above those that it covers",
            default=0.001,
            min=0,
            precision=4,
            subtype="DISTANCE",
        )
    }


class ImportImage(bpy.types.Operator, ImportHelper, _Tracing):  # type: ignore[misc]
    """Trace a picture file into stacked Bézier curves with materials"""

    bl_idname = "import_curve.livboc"
    bl_label = "Import Image as Curves"
    __annotations__ = {
        "filter_glob": StringProperty(
            default="*.png;*.jpg;*.jpeg;*.gif;*.webp;*.bmp;*.tif;*.tiff", options={"HIDDEN"}
        ),
        "size": FloatProperty(
            name="Size",
            description="The length of the picture's longer side",
            default=2,
            min=1e-4,
            subtype="DISTANCE",
        ),
    }

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        """Other modes keep their own history."""
        return bool(context.mode == "OBJECT")

    def draw(self, _context: bpy.types.Context) -> None:
        """The file browser's side bar."""
        fields.draw(self, "size", "gap")

    def execute(self, context: bpy.types.Context) -> set[str]:
        """Centres the drawing on the 3D cursor."""
        path = Path(bpy.path.abspath(self.filepath))
        place = Matrix.Translation(context.scene.cursor.location)
        return _trace(self, context, path, path.stem, place, self.size, Vector((-0.5, -0.5)))


class ConvertImage(bpy.types.Operator, _Tracing):  # type: ignore[misc]
    """Trace the active image empty into stacked Bézier curves with materials"""

    bl_idname = "object.livboc_to_curves"
    bl_label = "Image to Curves (LIVBOC)"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        """An image empty is an object whose data is an image."""
        cls.poll_message_set("Select a reference or background image")
        return isinstance(getattr(context.object, "data", None), bpy.types.Image)

    def draw(self, _context: bpy.types.Context) -> None:
        """The dialog."""
        fields.draw(self, "gap")

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        """Asks first, since a large picture takes a while."""
        return set(context.window_manager.invoke_props_dialog(self))

    def execute(self, context: bpy.types.Context) -> set[str]:
        """Lays the drawing over the empty, which stays."""
        empty = context.object
        if 0 in empty.data.size[:]:
            self.report({"ERROR"}, f'Cannot vectorize "{empty.name}": its image is missing')
            return {"CANCELLED"}
        frame = empty.matrix_world, empty.empty_display_size, Vector(empty.empty_image_offset)
        return _trace(self, context, pixels_of(empty.data), f"{empty.name} Curves", *frame)


def _trace(
    operator: bpy.types.Operator,
    context: bpy.types.Context,
    picture: ivboc.Picture,
    name: str,
    place: Matrix,
    size: float,
    offset: Vector,
) -> set[str]:
    """`size` is the longer side. `offset` is the lower left corner, in widths and heights."""
    manager = context.window_manager
    manager.progress_begin(0, 1)
    try:
        scene = ivboc.vectorize(
            picture,
            masks=None,
            progress=lambda _, done: manager.progress_update(done),
            **fields.settings(operator),
        )
        if not scene.layers:
            raise ivboc.PictureError("no shape was found")
    except ivboc.Error as error:
        operator.report({"ERROR"}, f'Cannot vectorize "{name}": {error}')
        return {"CANCELLED"}
    finally:
        manager.progress_end()
    top_left = Matrix.Translation((offset.x * scene.width, (offset.y + 1) * scene.height, 0))
    scale = Matrix.Scale(size / max(scene.width, scene.height), 4)
    from_pixels = scale @ top_left @ Matrix.Diagonal((1, -1, 1, 1))
    root = add_curves(context.collection, name, scene, from_pixels, operator.gap)
    root.matrix_world = place
    for selected in context.selected_objects:
        selected.select_set(False)
    root.select_set(True)
    context.view_layer.objects.active = root
    return {"FINISHED"}
