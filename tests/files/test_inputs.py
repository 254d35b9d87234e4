"""Files as other programs write them. Pillow and Little CMS say what they hold."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import ExifTags, Image, ImageCms, ImageOps

from command import drawn, errors, livboc

PROFILES = Path("/usr/share/color/icc/ghostscript")
BLOCKS = np.array(
    [
        [(200, 30, 40, 255), (20, 90, 180, 128), (0, 0, 0, 255)],
        [(70, 255, 9, 0), (240, 200, 60, 255), (130, 130, 130, 255)],
    ],
    np.uint8,
)
# The blocks are those of a JPEG file, so it keeps them well.
RGBA = Image.fromarray(BLOCKS).resize((48, 32), Image.Resampling.NEAREST)
RGB, GREY = RGBA.convert("RGB"), RGBA.convert("L")
JPEG = {"format": "JPEG", "quality": 98, "subsampling": 0}


def assert_traces_to(path: Path, expected: Image.Image, *words: str, levels: int = 3) -> None:
    assert errors(drawn(path, *words), expected).max() <= levels


KINDS = {
    "PNG of 1 bit": (GREY.convert("1", dither=Image.Dither.NONE), {"format": "PNG"}),
    "PNG of 4 bits with opacities": (RGBA.quantize(8), {"format": "PNG", "bits": 4}),
    "PNG with a clear colour": (RGB, {"format": "PNG", "transparency": (70, 255, 9)}),
    "PNG with a clear grey": (GREY, {"format": "PNG", "transparency": 130}),
    "PNG of grey and alpha": (RGBA.convert("LA"), {"format": "PNG"}),
    "grey JPEG": (GREY, JPEG),
    "progressive JPEG": (RGB, JPEG | {"progressive": True}),
    "CMYK JPEG": (RGB.convert("CMYK"), JPEG),
    "GIF with a clear colour": (RGB.quantize(8), {"format": "GIF", "transparency": 1}),
    "WebP with alpha": (RGBA, {"format": "WEBP", "lossless": True, "exact": True}),
    "BMP with a palette": (RGB.quantize(8), {"format": "BMP"}),
    "TIFF with a palette": (RGB.quantize(8), {"format": "TIFF", "compression": "tiff_lzw"}),
    "TIFF of grey and alpha": (RGBA.convert("LA"), {"format": "TIFF"}),
    "TIFF fax": (
        GREY.convert("1", dither=Image.Dither.NONE),
        {"format": "TIFF", "compression": "group4"},
    ),
    "CMYK TIFF": (RGB.convert("CMYK"), {"format": "TIFF", "compression": "tiff_adobe_deflate"}),
    "TIFF in JPEG": (RGB, {"format": "TIFF", "compression": "jpeg", "quality": 98}),
    "TIFF in YCbCr JPEG": (
        RGB.convert("YCbCr"),
        {"format": "TIFF", "compression": "jpeg", "quality": 98},
    ),
    "BigTIFF with a palette": (RGB.quantize(8), {"format": "TIFF", "big_tiff": True}),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_file_gives_its_picture(tmp_path: Path, kind: str) -> None:
    (image, settings), path = KINDS[kind], tmp_path / "no extension"
    image.save(path, **settings)
    assert_traces_to(path, Image.open(path))


DEEP = np.asarray(RGBA).astype(np.uint16) * 257
PREMULTIPLIED = np.asarray(RGBA.convert("RGBa"))
LAYOUTS = {
    "planes": (DEEP.transpose(2, 0, 1), {"planarconfig": "separate", "extrasamples": [2]}, RGBA),
    "big-endian tiles": (DEEP, {"byteorder": ">", "tile": (32, 32), "extrasamples": [2]}, RGBA),
    "premultiplied": (PREMULTIPLIED, {"extrasamples": [1]}, RGBA),
    "floats": (np.asarray(GREY, np.float32) / 255, {"photometric": "minisblack"}, GREY),
    "white at zero": (255 - np.asarray(GREY), {"photometric": "miniswhite"}, GREY),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_of_tiff_gives_its_picture(tmp_path: Path, layout: str) -> None:
    samples, settings, expected = LAYOUTS[layout]
    tifffile.imwrite(tmp_path / "a.tif", samples, **{"photometric": "rgb"} | settings)
    assert_traces_to(tmp_path / "a.tif", expected)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_each_orientation_in_each_format(tmp_path: Path, kind: str, orientation: int) -> None:
    exif, plain = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = orientation
    RGB.save(
        tmp_path / "a", **(JPEG if kind == "JPEG" else {"format": kind}), exif=exif, lossless=True
    )
    RGB.save(plain, "PNG", exif=exif)
    assert_traces_to(tmp_path / "a", ImageOps.exif_transpose(Image.open(plain)))


@pytest.mark.parametrize(
    ("kind", "mode", "name"),
    [
        *[(kind, "RGB", "a98") for kind in ("JPEG", "PNG", "WEBP", "TIFF")],
        ("PNG", "RGBA", "rommrgb"),
        ("PNG", "L", "sgray"),
        ("JPEG", "CMYK", "default_cmyk"),
        ("TIFF", "CMYK", "default_cmyk"),
    ],
)
def test_a_profile_is_converted_as_little_cms_does(
    tmp_path: Path, kind: str, mode: str, name: str
) -> None:
    profile, image, path = PROFILES / f"{name}.icc", RGBA.convert(mode), tmp_path / "a"
    image.save(
        path,
        **(JPEG if kind == "JPEG" else {"format": kind}),
        icc_profile=profile.read_bytes(),
        lossless=True,
    )
    srgb, wanted = ImageCms.createProfile("sRGB"), "RGBA" if mode == "RGBA" else "RGB"
    expected = ImageCms.profileToProfile(image, str(profile), srgb, outputMode=wanted)
    assert errors(expected, image).max() > 12
    assert_traces_to(path, expected, levels=6)
    assert_traces_to(path, expected if mode == "CMYK" else image, "--profile=ignore", levels=6)


def test_an_srgb_or_a_broken_profile_changes_no_byte(tmp_path: Path) -> None:
    results = set()
    for profile in None, (PROFILES / "srgb.icc").read_bytes(), b"rubbish" * 40:
        RGB.save(tmp_path / "a.png", icc_profile=profile)
        results.add(livboc(tmp_path / "a.png", "-o", "-").stdout)
    assert len(results) == 1


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "BMP", "TIFF", "WEBP"])
def test_the_page_follows_the_files_resolution_when_asked(tmp_path: Path, kind: str) -> None:
    exif, tags = Image.Exif(), ExifTags.Base
    exif.update({tags.XResolution: 254.0, tags.YResolution: 127.0})
    RGB.save(tmp_path / "a", kind, **({"exif": exif} if kind == "WEBP" else {"dpi": (254, 127)}))
    for width, size in ("file", (4.8, 6.4)), ("pixels", (12.7, 12.7 * 2 / 3)):
        figures = json.loads(
            livboc(tmp_path / "a", "-o", tmp_path / "b", "--json", "--width", width).stdout
        )
        assert (figures["width_mm"], figures["height_mm"]) == pytest.approx(size)


def test_a_file_without_a_resolution_is_not_given_one(tmp_path: Path) -> None:
    RGB.save(tmp_path / "a.png")
    with pytest.raises(AssertionError, match="the file states no resolution"):
        livboc(tmp_path / "a.png", "--width=file")
