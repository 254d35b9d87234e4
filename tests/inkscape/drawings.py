"""Documents for the tests."""

import base64

from pictures import PNG


def embed(data: bytes, kind: str = "png") -> str:
    """A data URL, wrapped as Inkscape wraps it."""
    return f"data:image/{kind};base64," + base64.encodebytes(data).decode().replace("\n", "&#10;")


FRAME = 'x="30" y="40" width="192" height="128"'


def image(attributes: str = FRAME, href: str = embed(PNG), name: str = "pick") -> str:
    return f'<image id="{name}" {attributes} xlink:href="{href}"/>'


def document(body: str, size: str = 'width="300" height="240"') -> str:
    return f"""<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
        xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"
        xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd" {size}>{body}</svg>"""
