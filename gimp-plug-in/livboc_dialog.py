"""The library's options as a procedure's arguments, and their dialog."""

from __future__ import annotations

from gi.repository import Gimp, GimpUi, GObject

from ivboc import dialog


def add_arguments(procedure: Gimp.Procedure) -> None:
    """One for each field, under the option's name."""
    flags = GObject.ParamFlags.READWRITE
    for name, field in dialog.fields().items():
        texts, option = (name, field.label, field.tooltip), field.option
        if option.kind == "choice":
            choice = Gimp.Choice.new()
            for number, word in enumerate(option.choices):
                choice.add(word, number, dialog.choice_label(word), "")
            procedure.add_choice_argument(*texts, choice, field.default, flags)
        elif option.kind == "integer":
            procedure.add_int_argument(*texts, field.min, option.max, int(field.default), flags)
        elif option.kind == "number":
            procedure.add_double_argument(
                *texts, field.min, option.max, float(field.default), flags
            )
        else:
            procedure.add_string_argument(*texts, field.default, flags)


def ask(window: GimpUi.ProcedureDialog) -> bool:
    """Shows the arguments, and returns whether the user went on."""
    window.get_spin_scale("detail", 1)
    window.get_label("more-title", "More", False, False)
    window.fill_box("more-fields", [name for name in dialog.LABELS if name not in dialog.FIRST])
    window.fill_expander("more", "more-title", False, "more-fields")
    window.fill([*dialog.FIRST, "more"])
    accepted: bool = window.run()
    window.destroy()
    return accepted


def settings(config: Gimp.ProcedureConfig) -> dict[str, object]:
    """The arguments of one call, as options."""
    return dialog.settings({name: config.get_property(name) for name in dialog.LABELS})
