"""File > Import > Image as Curves, and Object > Convert > Image to Curves."""

import bpy

from .operators import ConvertImage, ImportImage

_OPERATORS = ImportImage, ConvertImage


def _import_entry(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
    menu.layout.operator(ImportImage.bl_idname, text="Image as Curves (LIVBOC)")


def _convert_entry(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
    menu.layout.operator_context = "INVOKE_DEFAULT"
    menu.layout.operator(ConvertImage.bl_idname, icon="OUTLINER_OB_CURVE")


def register() -> None:
    """Blender calls this when the extension is enabled."""
    for operator in _OPERATORS:
        bpy.utils.register_class(operator)
    bpy.types.TOPBAR_MT_file_import.append(_import_entry)
    bpy.types.VIEW3D_MT_object_convert.append(_convert_entry)


def unregister() -> None:
    """Undoes `register`."""
    bpy.types.VIEW3D_MT_object_convert.remove(_convert_entry)
    bpy.types.TOPBAR_MT_file_import.remove(_import_entry)
    for operator in _OPERATORS:
        bpy.utils.unregister_class(operator)
