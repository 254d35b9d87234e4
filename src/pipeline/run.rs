//! What the steps of one run share, and how it comes by a drawing when time runs out.

use std::sync::Mutex;

use crate::bitmap::Bitmap;
use crate::control::Control;
use crate::effort::Effort;
use crate::inks::Inks;
use crate::job::Job;
use crate::objective::Prices;
use crate::raster::{Backends, Stroking};
use crate::scene::{Pattern, Shape};
use crate::{Error, Options, Preset};

/// A sketch is traced from about this many pixels, which takes some tens of milliseconds.
const SKETCH_PIXELS: usize = 160 * 160;
/// Each is the mean of at most this many samples along a side.
const SKETCH_SAMPLES: usize = 3;

pub(super) struct Run<'a> {
    pub options: &'a Options,
    pub effort: Effort,
    pub backends: &'a Backends,
    pub control: &'a Control,
    /// The last drawing that was whole, if there is a time limit.
    kept: Mutex<Option<Drawing>>,
}

/// A stack of shapes, before it is laid out.
pub(super) struct Drawing {
    pub shapes: Vec<Shape>,
    /// Whether the first is a rectangle under all others.
    pub background: bool,
    pub inks: Inks,
    /// If its layers mean something, the name of each and the number of its shapes, from the bottom.
    pub layers: Vec<(String, usize)>,
    /// The decimals that its coordinates need. Pixel art has none.
    pub decimals: u32,
    /// The same with a marker for each of these patterns.
    pub patterned: Option<(Vec<Shape>, Vec<Pattern>)>,
    /// Its squared error and its value of the objective, where those are known.
    pub loss: f64,
    #[cfg_attr(not(test), expect(dead_code, reason = "only a measurement compares runs"))]
    pub objective: f64,
}

impl Drawing {
    pub fn new(job: &Job, shapes: Vec<Shape>) -> Self {
        Self {
            shapes,
            background: job.background,
            inks: job.inks.clone(),
            layers: Vec::new(),
            patterned: None,
            decimals: 2,
            loss: f64::NAN,
            objective: f64::NAN,
        }
    }
}

impl<'a> Run<'a> {
    pub fn new(
        options: &'a Options,
        effort: Effort,
        backends: &'a Backends,
        control: &'a Control,
    ) -> Self {
        Self { options, effort, backends, control, kept: Mutex::default() }
    }

    /// The same run for what is only a part of the drawing, and so nothing to fall back on.
    pub fn for_parts(&self) -> Self {
        Self::new(self.options, self.effort, self.backends, self.control)
    }

    pub fn prices(&self, bitmap: &Bitmap, factor: f32) -> Prices {
        Prices::new(bitmap, self.options, factor * self.effort.price)
    }

    pub fn with_job<T>(
        &self,
        bitmap: &Bitmap,
        prices: Prices,
        inks: &Inks,
        work: impl FnOnce(&Job) -> T,
    ) -> T {
        work(&Job {
            bitmap,
            backend: &Stroking(&self.backends.of(bitmap)),
            backends: self.backends,
            control: self.control,
            prices,
            max_paths: self.options.max_paths.unwrap_or(usize::MAX),
            strokes: self.options.strokes,
            inks,
            veils: self.options.allows_veils(),
            background: bitmap.is_opaque(),
        })
    }

    /// Notes a drawing to fall back on, unless it is blank.
    pub fn keep(&self, job: &Job, shapes: &[Shape]) {
        if self.options.time_limit.is_some() && shapes.len() > job.fixed() {
            let drawing = Drawing::new(job, shapes[..shapes.len().min(job.max_paths)].to_vec());
            *self.kept.lock().expect("nothing panics under this lock") = Some(drawing);
        }
    }

    /// What `draw` makes of the picture. If the time limit breaks that off, it is the last drawing
    /// that was kept, or else a sketch from a small copy.
    pub fn in_time(
        &self,
        bitmap: &Bitmap,
        draw: impl Fn(&Run, &Bitmap) -> Result<Drawing, Error>,
    ) -> Result<Drawing, Error> {
        if let Some(drawing) = self.control.until_overdue(|| draw(self, bitmap)) {
            return drawing;
        }
        let kept = self.kept.lock().expect("nothing panics under this lock").take();
        let mut drawing = match kept {
            Some(drawing) => drawing,
            None => {
                let factor = (bitmap.pixels.len() / SKETCH_PIXELS).isqrt().max(1);
                let (small, on_cpu) = (bitmap.shrunk(factor, SKETCH_SAMPLES), Backends::default());
                let run = Run::new(self.options, Effort::of(Preset::Fast), &on_cpu, self.control);
                let mut sketch = draw(&run, &small)?;
                sketch.shapes =
                    sketch.shapes.iter().map(|shape| shape.scaled(factor as f64)).collect();
                sketch
            }
        };
        crate::outline::uncross_all(&mut drawing.shapes);
        Ok(drawing)
    }
}
