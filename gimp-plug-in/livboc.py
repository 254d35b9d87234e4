#!/usr/bin/env python3
"""Layer > Vectorize with LIVBOC, which makes paths, and SVG in File > Export As."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path

import gi

# Before anything imports these.
gi.require_versions({"Gegl": "0.4", "Gimp": "3.0", "GimpUi": "3.0"})
# ruff: noqa: E402
from gi.repository import Gimp, GimpUi, Gio, GLib

import ivboc
from livboc_dialog import add_arguments, ask, settings
from livboc_paths import add_paths
from livboc_pixels import UnusableImageError, selected_pixels, visible_pixels

TO_PATHS = "plug-in-livboc-paths"
TO_SVG = "file-livboc-svg-export"
TITLE = "Vectorize with LIVBOC"


class Livboc(Gimp.PlugIn):  # type: ignore[misc]  # GIMP brings its own modules.
    """GIMP calls these methods."""

    def do_set_i18n(self, _name: str) -> bool:
        """There are no translations to look for."""
        return False

    def do_query_procedures(self) -> list[str]:
        """The names under which scripts find the procedures."""
        return [TO_PATHS, TO_SVG]

    def do_create_procedure(self, name: str) -> Gimp.Procedure:
        """Describes one of them."""
        if name == TO_PATHS:
            procedure = Gimp.ImageProcedure.new(self, name, Gimp.PDBProcType.PLUGIN, _to_paths)
            procedure.set_sensitivity_mask(Gimp.ProcedureSensitivityMask.DRAWABLE)
            procedure.set_menu_label(f"_{TITLE}...")
            procedure.add_menu_path("<Image>/Layer")
            procedure.set_documentation("Turn the layer, or its selected part, into paths")
        else:
            kind = Gimp.PDBProcType.PLUGIN
            procedure = Gimp.ExportProcedure.new(self, name, kind, False, _to_svg)
            procedure.set_menu_label("SVG drawing, vectorized with LIVBOC")
            procedure.set_format_name("SVG")
            procedure.set_extensions("svg")
            procedure.set_mime_types("image/svg+xml")
            procedure.set_documentation("Export the visible image as layered vector shapes")
        procedure.set_image_types("*")
        add_arguments(procedure)
        return procedure


def _to_paths(
    procedure: Gimp.Procedure,
    mode: Gimp.RunMode,
    image: Gimp.Image,
    drawables: list[Gimp.Drawable],
    config: Gimp.ProcedureConfig,
) -> Gimp.ValueArray:
    def work() -> None:
        if len(drawables) != 1:
            raise UnusableImageError("select one layer")
        pixels, corner = selected_pixels(drawables[0])
        scene = _trace(pixels, config)
        if not scene.layers:
            raise UnusableImageError("no shape was found")
        add_paths(image, scene, corner)

    def dialog() -> GimpUi.ProcedureDialog:
        return GimpUi.ProcedureDialog.new(procedure, config, TITLE)

    return _run(procedure, mode, dialog, work)


def _to_svg(
    procedure: Gimp.Procedure,
    mode: Gimp.RunMode,
    image: Gimp.Image,
    file: Gio.File,
    _options: Gimp.ExportOptions,
    _metadata: Gimp.Metadata,
    config: Gimp.ProcedureConfig,
) -> Gimp.ValueArray:
    def work() -> None:
        Path(file.get_path()).write_bytes(bytes(_trace(visible_pixels(image), config)))

    def dialog() -> GimpUi.ProcedureDialog:
        return GimpUi.ExportProcedureDialog.new(procedure, config, image)

    return _run(procedure, mode, dialog, work)


def _run(
    procedure: Gimp.Procedure,
    mode: Gimp.RunMode,
    dialog: Callable[[], GimpUi.ProcedureDialog],
    work: Callable[[], None],
) -> Gimp.ValueArray:
    """Asks if there is a user, and turns a failure into the one message that GIMP shows."""
    if mode == Gimp.RunMode.INTERACTIVE:
        GimpUi.init("livboc")
        if not ask(dialog()):
            return procedure.new_return_values(Gimp.PDBStatusType.CANCEL, None)
    try:
        work()
    except (UnusableImageError, ivboc.Error, OSError) as error:
        message = GLib.Error(f"Cannot vectorize: {error}.")
        return procedure.new_return_values(Gimp.PDBStatusType.EXECUTION_ERROR, message)
    return procedure.new_return_values(Gimp.PDBStatusType.SUCCESS, None)


def _trace(pixels: ivboc.Rgba, config: Gimp.ProcedureConfig) -> ivboc.Scene:
    def show(stage: str, fraction: float) -> None:
        Gimp.progress_set_text(f"Vectorizing: {stage}")
        Gimp.progress_update(fraction)

    Gimp.progress_init("Vectorizing")
    return ivboc.vectorize(pixels, masks=None, progress=show, **settings(config))


if __name__ == "__main__":
    Gimp.main(Livboc.__gtype__, sys.argv)
