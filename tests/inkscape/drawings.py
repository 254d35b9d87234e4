"""Pictures and documents for the tests."""

import base64
import io

from PIL import Image, ImageDraw

# Samples along a pixel's side, since Pillow draws without anti-aliasing.
OVERSAMPLING = 8


def picture() -> Image.Image:
    """96 x 64 pixels with no symmetry: flat shapes, a gradient, a line and a transparent margin."""
    image = Image.new("RGBA", (96 * OVERSAMPLING, 64 * OVERSAMPLING))
    draw = ImageDraw.Draw(image)

    def large(*numbers: int) -> list[int]:
        return [number * OVERSAMPLING for number in numbers]

    for x in range(16, 84):
        draw.rectangle(large(x, 6, x + 1, 40), fill=(x * 2 - 20, x * 2 + 40, 220))
    draw.ellipse(large(18, 24, 52, 58), fill="#e63c28")
    draw.polygon(large(58, 58, 75, 24, 92, 58), fill="#fac81e")
    draw.line(large(3, 8, 10, 30, 4, 58), fill="black", width=3 * OVERSAMPLING, joint="curve")
    return image.reduce(OVERSAMPLING)


def encode(image: Image.Image, kind: str = "PNG", **settings: object) -> bytes:
    data = io.BytesIO()
    image.save(data, kind, **settings)
    return data.getvalue()


def embed(data: bytes, kind: str = "png") -> str:
    """A data URL, wrapped as Inkscape wraps it."""
    return f"data:image/{kind};base64," + base64.encodebytes(data).decode().replace("\n", "&#10;")


PNG = encode(picture())
FRAME = 'x="30" y="40" width="192" height="128"'


def image(attributes: str = FRAME, href: str = embed(PNG), name: str = "pick") -> str:
    return f'<image id="{name}" {attributes} xlink:href="{href}"/>'


def document(body: str, size: str = 'width="300" height="240"') -> str:
    return f"""<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
        xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"
        xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd" {size}>{body}</svg>"""
