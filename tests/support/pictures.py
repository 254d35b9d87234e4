"""The picture that the hosts trace, and how its looks are compared."""

import io
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageFilter

# Pixels. A host blurs an enlarged bitmap, so looks are compared blurred.
BLUR_RADIUS = 4
# The largest difference after blurring, of 255. A shift by two pixels exceeds it.
TOLERANCE = 32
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


PNG = encode(picture())


def assert_same_look(one: Path, other: Path) -> None:
    pages = [Image.open(path).convert("RGBA") for path in (one, other)]
    assert pages[0].getbbox(), "the page was blank to begin with"
    assert pages[0].size == pages[1].size
    blur = ImageFilter.BoxBlur(BLUR_RADIUS)
    premultiplied = (page.convert("RGBa").split() for page in pages)
    for before, after in zip(*premultiplied, strict=True):
        _, worst = ImageChops.difference(before.filter(blur), after.filter(blur)).getextrema()
        assert worst <= TOLERANCE, f"compare {one} with {other}"
