//! One picture, traced, with the means to judge the result.

use std::fmt::Debug;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use image::RgbaImage;
use ivboc::kurbo::BezPath;
use ivboc::{Bitmap, Options, Paint, Preset, Rgba, Scene, Shape};
use xmltree::Element;

use crate::outline::{miswound_area, outline_of};
use crate::render::{render, straighten};

pub const PRESETS: [Preset; 4] = [Preset::Fast, Preset::Balanced, Preset::Best, Preset::Paper];
/// The magnification at which outlines, seams and halos are judged.
pub const ZOOM: u32 = 4;

/// The area of a path, in px², that rounding to tenths may turn inside out at a sharp tip.
const MISWOUND_AREA: f64 = 0.05;

/// A test that fails while it holds a trial leaves the picture and the SVG behind, and says where.
pub struct Trial {
    /// Premultiplied.
    pub picture: RgbaImage,
    pub scene: Scene,
    pub svg: String,
}

impl Trial {
    pub fn new(picture: &RgbaImage, options: &Options) -> Self {
        let scene = ivboc::vectorize(&bitmap(picture), options).unwrap();
        Self { picture: picture.clone(), svg: scene.to_svg(), scene }
    }

    /// Draws an SVG document and traces it with the default options.
    pub fn of_drawing(drawing: &str) -> Self {
        Self::new(&render(drawing, 1), &Options::default())
    }

    /// The same with one option set.
    pub fn with_option(drawing: &str, name: &str, value: &str) -> Self {
        Self::with(&render(drawing, 1), &[(name, value)])
    }

    pub fn with(picture: &RgbaImage, settings: &[(&str, &str)]) -> Self {
        let mut options = Options::default();
        settings.iter().for_each(|(name, value)| options.set(name, value).unwrap());
        Self::new(picture, &options)
    }

    /// The shapes from the bottom to the top, which must number `N`.
    #[track_caller]
    pub fn shapes<const N: usize>(&self) -> [&Shape; N] {
        let shapes = Vec::from_iter(self.scene.shapes());
        assert_eq!(shapes.len(), N, "the number of shapes in\n{}", self.svg);
        shapes.try_into().unwrap()
    }

    /// The document's shapes, from the bottom to the top.
    pub fn elements(&self) -> Vec<Element> {
        let root = Element::parse(self.svg.as_bytes()).unwrap();
        let inside = |parent: &Element| {
            Vec::from_iter(parent.children.iter().filter_map(|n| n.as_element().cloned()))
        };
        let drawn = inside(&root).into_iter().filter(|element| element.name != "defs");
        drawn
            .flat_map(|element| if element.name == "g" { inside(&element) } else { vec![element] })
            .collect()
    }

    /// The outlines as a reader of the document gets them: rounded.
    pub fn paths(&self) -> Vec<BezPath> {
        self.elements().iter().map(outline_of).collect()
    }

    /// The result against the picture, in dB.
    pub fn fidelity(&self) -> f64 {
        decibels(&render(&self.svg, 1), &self.picture)
    }

    #[track_caller]
    pub fn assert_fidelity(&self, floor: f64) {
        let fidelity = self.fidelity();
        assert!(fidelity >= floor, "{fidelity:.1} dB, under {floor:.1} dB");
    }

    /// Magnified, the result is within `floor` dB of the drawing that the picture was made from.
    #[track_caller]
    pub fn assert_matches(&self, drawing: &str, floor: f64) {
        let fidelity = decibels(&render(&self.svg, ZOOM), &render(drawing, ZOOM));
        assert!(fidelity >= floor, "{fidelity:.1} dB at {ZOOM}x, under {floor:.1} dB");
    }

    /// What holds for any result: no empty layer or path, and no outline that crosses itself.
    #[track_caller]
    pub fn assert_sound(&self) {
        assert_eq!((self.scene.width as u32, self.scene.height as u32), self.picture.dimensions());
        assert!(self.scene.layers.iter().all(|layer| !layer.shapes.is_empty()), "an empty layer");
        for shape in self.scene.shapes() {
            assert!(shape.nodes() > 0 && shape.path().is_finite(), "{shape:?}");
            let mut channels =
                shape.paint.stops().to_vec().into_iter().flat_map(|stop| stop.color.0);
            assert!(channels.all(|channel| (0.0..=1.0).contains(&channel)), "{:?}", shape.paint);
        }
        for (index, (path, shape)) in self.paths().iter().zip(self.scene.shapes()).enumerate() {
            // The lines of a stroke may cross.
            let area = if shape.stroke.is_some() { 0.0 } else { miswound_area(path) };
            assert!(
                area <= MISWOUND_AREA,
                "path {index} crosses itself: {area:.3} px², and {:.3} px² before rounding",
                miswound_area(&shape.path())
            );
        }
    }
}

impl Drop for Trial {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            return;
        }
        let mut hasher = DefaultHasher::new();
        (self.picture.as_raw(), &self.svg).hash(&mut hasher);
        let stem = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{:x}", hasher.finish()));
        // A second panic would abort the other tests.
        if straighten(&self.picture).save(stem.with_extension("png")).is_ok()
            && std::fs::write(stem.with_extension("svg"), &self.svg).is_ok()
        {
            eprintln!("the picture and the result: {}.{{png,svg}}", stem.display());
        }
    }
}

pub fn bitmap(premultiplied: &RgbaImage) -> Bitmap {
    let (width, height) = (premultiplied.width() as usize, premultiplied.height() as usize);
    Bitmap::from_rgba(width, height, 4 * width, &straighten(premultiplied)).unwrap()
}

/// The default options, but for the preset.
pub fn options(preset: Preset) -> Options {
    let mut options = Options::default();
    options.preset = preset;
    options
}

/// A solid shape's colour, with straight alpha.
#[track_caller]
pub fn color(shape: &Shape) -> [u8; 4] {
    let Paint::Solid(Rgba(color)) = shape.paint else { panic!("not solid: {:?}", shape.paint) };
    color.map(|channel| (channel * 255.0).round() as u8)
}

/// The largest difference in any channel.
pub fn difference(a: [u8; 4], b: [u8; 4]) -> u8 {
    a.into_iter().zip(b).map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

/// Peak signal-to-noise ratio over the four premultiplied channels.
pub fn decibels(a: &RgbaImage, b: &RgbaImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    let errors = a.iter().zip(b.iter()).map(|(&a, &b)| (f64::from(a.abs_diff(b)) / 255.0).powi(2));
    -10.0 * (errors.sum::<f64>() / a.len() as f64).log10()
}

/// Checks every case, and then names all that failed.
#[track_caller]
pub fn check_each<T: Copy + Debug>(cases: impl IntoIterator<Item = T>, check: impl Fn(T)) {
    let fails = |&case: &T| {
        let outcome = catch_unwind(AssertUnwindSafe(|| check(case)));
        outcome.inspect_err(|_| eprintln!("in case {case:?}")).is_err()
    };
    let failed: Vec<_> = cases.into_iter().filter(fails).collect();
    assert!(failed.is_empty(), "failed cases: {failed:?}");
}

/// [`check_each`] under every preset.
#[track_caller]
pub fn check_presets<T: Copy + Debug>(
    cases: impl IntoIterator<Item = T>,
    check: impl Fn(Preset, T),
) {
    let pairs = cases.into_iter().flat_map(|case| PRESETS.map(|preset| (preset, case)));
    check_each(pairs, |(preset, case)| check(preset, case));
}
