//! Files and pixels become the right bitmap, or a clear error.

use std::io::Cursor;

use image::codecs::{jpeg::JpegEncoder, png::PngEncoder};
use image::{DynamicImage, ImageEncoder, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use ivboc::{Bitmap, Error};

const FORMATS: [(ImageFormat, &str); 6] = [
    (ImageFormat::Png, "PNG"),
    (ImageFormat::Jpeg, "JPEG"),
    (ImageFormat::Gif, "GIF"),
    (ImageFormat::WebP, "WEBP"),
    (ImageFormat::Bmp, "BMP"),
    (ImageFormat::Tiff, "TIFF"),
];

/// Every pixel differs, and there are few enough for a GIF's palette.
fn opaque() -> DynamicImage {
    RgbImage::from_fn(19, 13, |x, y| Rgb([x as u8 * 13, y as u8 * 19, (x * y) as u8])).into()
}

fn translucent() -> DynamicImage {
    RgbaImage::from_fn(19, 13, |x, y| Rgba([x as u8 * 13, y as u8 * 19, 77, (x * y) as u8])).into()
}

fn encode(image: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn bitmap_of(image: &DynamicImage) -> Bitmap {
    let (width, height) = (image.width() as usize, image.height() as usize);
    Bitmap::from_rgba(width, height, width * 4, &image.to_rgba8()).unwrap()
}

#[track_caller]
fn refusal(result: Result<Bitmap, Error>) -> String {
    match result {
        Err(Error::Picture(message)) => message,
        other => panic!("expected a picture error, got {other:?}"),
    }
}

/// A little-endian TIFF header, and a directory whose one entry is the orientation.
fn exif(orientation: u8) -> Vec<u8> {
    [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0".as_slice(), &[orientation], &[0; 7]].concat()
}

#[test]
fn the_content_tells_the_format() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("misnamed.bmp");
    for (format, name) in FORMATS {
        let bytes = encode(&opaque(), format);
        std::fs::write(&path, &bytes).unwrap();
        let lossy = format == ImageFormat::Jpeg;
        let expected = if lossy { image::load_from_memory(&bytes).unwrap() } else { opaque() };
        assert_eq!(Bitmap::open(&path).unwrap(), bitmap_of(&expected), "{name}");
    }
}

#[test]
fn every_depth_and_channel_layout_is_read() {
    let source = translucent();
    let grey = DynamicImage::from(source.to_luma_alpha8());
    let layouts: [(DynamicImage, _); 10] = [
        (grey.to_luma8().into(), ImageFormat::Png),
        (grey.to_luma16().into(), ImageFormat::Png),
        (grey.to_luma_alpha8().into(), ImageFormat::Png),
        (grey.to_luma_alpha16().into(), ImageFormat::Png),
        (source.to_rgb8().into(), ImageFormat::Png),
        (source.to_rgb16().into(), ImageFormat::Png),
        (source.to_rgba8().into(), ImageFormat::Png),
        (source.to_rgba16().into(), ImageFormat::Png),
        (source.to_rgb32f().into(), ImageFormat::Tiff),
        (source.to_rgba32f().into(), ImageFormat::Tiff),
    ];
    for (image, format) in layouts {
        let bitmap = Bitmap::decode(&encode(&image, format)).unwrap();
        assert_eq!(bitmap, bitmap_of(&image), "{:?}", image.color());
    }
}

#[test]
fn colour_under_zero_alpha_is_forgotten() {
    let pixel = |rgba: [u8; 4]| Bitmap::from_rgba(1, 1, 4, &rgba).unwrap();
    assert_eq!(pixel([255, 9, 70, 0]), pixel([0; 4]));
    assert_ne!(pixel([255, 9, 70, 1]), pixel([0; 4]));
}

#[test]
fn each_exif_orientation_is_applied() {
    let upright = translucent();
    let stored = [
        upright.clone(),
        upright.fliph(),
        upright.rotate180(),
        upright.flipv(),
        upright.rotate90().fliph(),
        upright.rotate270(),
        upright.rotate270().fliph(),
        upright.rotate90(),
    ];
    for (orientation, image) in (1..).zip(stored) {
        let mut bytes = Vec::new();
        let mut encoder = PngEncoder::new(&mut bytes);
        encoder.set_exif_metadata(exif(orientation)).unwrap();
        image.write_with_encoder(encoder).unwrap();
        assert_eq!(Bitmap::decode(&bytes).unwrap(), bitmap_of(&upright), "{orientation}");
    }
}

#[test]
fn a_camera_jpeg_is_judged_by_its_own_end() {
    let thumbnail = encode(&opaque(), ImageFormat::Jpeg);
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new(&mut bytes);
    encoder.set_exif_metadata([exif(6), thumbnail].concat()).unwrap();
    opaque().write_with_encoder(encoder).unwrap();
    assert_eq!(refusal(Bitmap::decode(&bytes[..bytes.len() - 20])), "the JPEG file is cut short");

    bytes.extend(b"a maker's trailer \xff\xe1\xff\xff");
    let bitmap = Bitmap::decode(&bytes).unwrap();
    assert_eq!((bitmap.width(), bitmap.height()), (13, 19));
}

#[test]
fn a_file_cut_anywhere_is_refused_unless_every_pixel_is_there() {
    // The longest signature, WebP's.
    const SIGNATURE: usize = 12;
    for (format, name) in FORMATS {
        let bytes = encode(&opaque(), format);
        let whole = Bitmap::decode(&bytes).unwrap();
        for length in SIGNATURE..bytes.len() {
            match Bitmap::decode(&bytes[..length]) {
                Ok(bitmap) => assert_eq!(bitmap, whole, "{name} cut at {length}"),
                cut => {
                    assert_eq!(refusal(cut), format!("the {name} file is cut short"), "{length}")
                }
            }
        }
    }
}

#[test]
fn damage_is_told_from_truncation() {
    let mut bytes = encode(&opaque(), ImageFormat::Png);
    // Within the header, which its checksum then gives away.
    bytes[18] ^= 1;
    let message = refusal(Bitmap::decode(&bytes));
    assert!(message.starts_with("the PNG file is damaged: CRC error"), "{message}");
}

#[test]
fn an_unsupported_kind_is_told_from_damage() {
    let mut bytes = encode(&opaque(), ImageFormat::Bmp);
    // The compression that wraps a JPEG file.
    bytes[30] = 4;
    let message = refusal(Bitmap::decode(&bytes));
    assert_eq!(message, "this kind of BMP file is not supported: JPEG compression");
}

#[test]
fn a_file_damaged_anywhere_gives_a_bitmap_or_one_line() {
    for (format, name) in FORMATS {
        let bytes = encode(&opaque(), format);
        for place in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[place] ^= 0x41;
            if let result @ Err(_) = Bitmap::decode(&damaged) {
                let message = refusal(result);
                assert_eq!(message.lines().count(), 1, "{name} at {place}: {message}");
            }
        }
    }
}

#[test]
fn what_is_no_picture_is_refused() {
    assert_eq!(refusal(Bitmap::decode(b"")), "the file is empty");
    for bytes in [b"x".as_slice(), b"<svg/>", b"%PDF-1.7", b"P6 1 1 255 abc"] {
        assert!(refusal(Bitmap::decode(bytes)).starts_with("not a picture"));
    }
    let folder = tempfile::tempdir().unwrap();
    assert!(matches!(Bitmap::open(folder.path().join("missing.png")), Err(Error::Io(_))));
    assert!(matches!(Bitmap::open(folder.path()), Err(Error::Io(_))));
}

#[test]
fn a_size_past_the_limits_is_refused_from_the_header() {
    for (width, height) in [(32_769u32, 1u32), (1, 32_769), (16_001, 16_000)] {
        let mut bytes = encode(&opaque(), ImageFormat::Bmp);
        bytes[18..26].copy_from_slice([width, height].map(u32::to_le_bytes).as_flattened());
        let message = refusal(Bitmap::decode(&bytes));
        assert!(message.contains(&format!("too large: {width} x {height}")), "{message}");
    }
    let longest = DynamicImage::new_luma8(Bitmap::MAX_SIDE as u32, 1);
    assert_eq!(Bitmap::decode(&encode(&longest, ImageFormat::Png)).unwrap().width(), 32_768);
}

#[test]
fn padding_between_rows_is_skipped() {
    let (red, blue) = ([255, 0, 0, 255], [0, 0, 255, 128]);
    let padded = [red.as_slice(), &[9; 3], &blue].concat();
    let tight = Bitmap::from_rgba(1, 2, 4, [red, blue].as_flattened()).unwrap();
    assert_eq!(Bitmap::from_rgba(1, 2, 7, &padded).unwrap(), tight);
}

#[test]
fn pixels_that_do_not_fit_their_description_are_refused() {
    for (width, height, stride, cause) in [
        (0, 2, 8, "no pixels"),
        (2, 0, 8, "no pixels"),
        (2, 2, 7, "stride"),
        (2, 3, 8, "cut short"),
        (2, 3, usize::MAX, "cut short"),
        (usize::MAX, usize::MAX, 8, "too large"),
    ] {
        let message = refusal(Bitmap::from_rgba(width, height, stride, &[0; 16]));
        assert!(message.contains(cause), "{message}");
    }
}
