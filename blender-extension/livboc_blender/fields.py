"""The library's options as an operator's properties."""

import bpy

from ivboc import dialog

# A curve is filled, and has no flat pen, so lines must come as outlines.
_FIXED = {"strokes": "never"}
# The options by their properties' names. An operator's `layout` is Blender's own.
_OPTIONS = {
    {"layout": "arrangement"}.get(name, name.replace("-", "_")): name
    for name in dialog.LABELS
    if name not in _FIXED
}


def properties() -> dict[str, object]:
    """Annotations for a class."""
    fields = dialog.fields()
    return {key: _property(fields[name]) for key, name in _OPTIONS.items()}


def draw(operator: bpy.types.Operator, *own: str) -> None:
    """The first fields and the operator's `own`, with the rest in a closed panel."""
    operator.layout.use_property_split = True
    operator.layout.use_property_decorate = False
    for key in *dialog.FIRST, *own:
        operator.layout.prop(operator, key)
    header, panel = operator.layout.panel("livboc_more", default_closed=True)
    header.label(text="More")
    for key in _OPTIONS if panel else ():
        if key not in dialog.FIRST:
            panel.prop(operator, key)


def settings(operator: bpy.types.Operator) -> dict[str, object]:
    """What the properties hold, as options."""
    return (
        dialog.settings({name: getattr(operator, key) for key, name in _OPTIONS.items()}) | _FIXED
    )


def _property(field: dialog.Field) -> object:
    option, texts = field.option, {"name": field.label, "description": field.tooltip}
    if option.kind == "choice":
        items = [(word, dialog.choice_label(word), "") for word in option.choices]
        return bpy.props.EnumProperty(items=items, default=field.default, **texts)
    if option.kind == "text":
        return bpy.props.StringProperty(default=field.default, **texts)
    make = bpy.props.IntProperty if option.kind == "integer" else bpy.props.FloatProperty
    number = int if option.kind == "integer" else float
    return make(default=number(field.default), min=field.min, max=option.max, **texts)
